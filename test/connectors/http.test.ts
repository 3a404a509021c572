import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { PACKAGE_DIR } from "../../src/common/package.ts";
import { startLoopback } from "../support/loopback.ts";

test("a write with its own Content-Length is sent in a process that loaded undici before it first used fetch", async () => {
  const { url } = await startLoopback(() => ({ status: 200, body: {} }));
  const script = `
    await import("undici");
    const { boundedFetch } = await import("./dist/src/connectors/http.js");
    const write = { method: "POST", body: "abc", headers: { "Content-Length": "3" } };
    console.log((await boundedFetch("Stripe", { timeoutSeconds: 20 })("${url}", write)).status);`;

  const run = promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], { cwd: PACKAGE_DIR });

  expect((await run).stdout).toContain("200");
});
