import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PACKAGE_DIR } from "../../src/common/package.ts";

const read = (file: string) => readFileSync(join(PACKAGE_DIR, file), "utf8");

test("the one-click link creates the app that the manifest describes", () => {
  const link = new URL(/https:\/\/api\.slack\.com\/apps\S+/.exec(read("docs/slack.md"))?.[0] ?? "");

  expect(JSON.parse(link.searchParams.get("manifest_json") ?? "")).toEqual(JSON.parse(read("slack-manifest.json")));
});
