import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFile, cp } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { expect, inject, onTestFinished } from "vitest";
import { PACKAGE_DIR } from "../../src/common/package.ts";
import { type LocalSlack, startLocalSlack } from "../../src/local/slack/local-slack.ts";
import { type Script, startMessagesApi } from "../support/messages-api/server.ts";
import { scratchFolder } from "../support/scratch.ts";

export type Variables = Record<string, string>;

export const DUPLICATE = "billing@acme.example was charged twice after upgrading.";
export const INVOICES = "Where can a customer download their invoices?";
export const NOBODYS = "A prospect wants us to sign their data processing addendum.";

/** A command inherits only what it needs to find Redis and the model. */
export function inheritedVariables() {
  const { PATH, HOME, XDG_CACHE_HOME } = process.env;
  // The set-up has fetched the model if it can be had, so no command may go looking for it.
  return { PATH, HOME, XDG_CACHE_HOME, HF_ENDPOINT: inject("emptyHub") };
}

/** Optimising PGlite's WebAssembly takes more time than it saves in a process that lives for seconds. */
const UNOPTIMISED_WASM = ["--no-wasm-dynamic-tiering", "--no-wasm-tier-up"];

/** Runs the built command in a process of its own, for tests of signals, pipes and exits. Others use `run`. */
export function backline(cwd: string, args: string[], variables: Variables = {}) {
  const env = { ...inheritedVariables(), ...variables };
  const child = spawn(process.execPath, [...UNOPTIMISED_WASM, join(PACKAGE_DIR, "bin", "backline.js"), ...args], {
    cwd,
    env,
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (chunk) => {
      output[name] += chunk;
    });
  }
  const ended = once(child, "close").then(([code]) => ({ code, ...output }));
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await ended;
  });

  return {
    child,
    output,
    ended,
    says: (words: string) => expect.poll(() => output.stderr, { timeout: 45_000 }).toContain(words),
  };
}

/** A copy of the sample desk, with these files added. */
export async function sampleFiles(files: Record<string, string>) {
  const dir = await scratchFolder(files);
  for (const name of ["kb", "backline.yaml"]) await cp(join(PACKAGE_DIR, name), join(dir, name), { recursive: true });
  // Shadows would change which calls a scripted model gets, and loading the embedding model takes seconds.
  await appendFile(join(dir, "backline.yaml"), "shadow: { percent: 0 }\nsearch: { meaning: false }\n");
  return dir;
}

/** The same, with a database of its own already made. */
export async function sampleDesk(files: Record<string, string> = {}) {
  const dir = await sampleFiles(files);
  await cp(inject("emptyDatabase"), join(dir, ".backline", "db"), { recursive: true });
  return dir;
}

export function jsonLines(rows: object[]) {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}

export async function localSlack() {
  const slack = await startLocalSlack();
  onTestFinished(slack.close);
  return slack;
}

export function socketMode({ apiUrl, botToken, appToken }: LocalSlack): Variables {
  return { SLACK_API_URL: apiUrl, SLACK_BOT_TOKEN: botToken, SLACK_APP_TOKEN: appToken };
}

export async function claudePlayedBy(script: Script) {
  const api = await startMessagesApi(script);
  onTestFinished(api.close);
  return { api, variables: { ANTHROPIC_BASE_URL: api.url, ANTHROPIC_API_KEY: api.apiKey } };
}

export function neverAnswers(): Promise<never> {
  return new Promise(() => {});
}

/** A loopback port that was ours a moment ago, and on which nothing listens now. */
export async function closedPort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** A private Redis and its supervisor both carry their folder, which is under TMPDIR, in their command lines. */
export function redisProcessesUnder(tmpDir: string) {
  const commands = execFileSync("ps", ["-A", "-ww", "-o", "args="], { encoding: "utf8" }).split("\n");
  return commands.filter((command) => command.includes(join(tmpDir, "backline-redis-")));
}
