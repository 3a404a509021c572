import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp } from "node:fs/promises";
import { join, resolve } from "node:path";
import { sql } from "drizzle-orm";
import { expect, inject, onTestFinished } from "vitest";
import type { Host } from "../../src/cli/host.ts";
import { terminalOn } from "../../src/cli/print/terminal.ts";
import { runCommand } from "../../src/cli/program.ts";
import { createLog, type Log } from "../../src/common/log.ts";
import { type Meaning, type MeaningOptions, openMeaning } from "../../src/knowledge/search/meaning.ts";
import type { Database } from "../../src/store/database.ts";
import { openPglite } from "../../src/store/pglite.ts";
import { sharedMeaning } from "../support/meaning.ts";
import { inheritedVariables, sampleFiles, type Variables } from "./backline.ts";

/** A host that works in `cwd`, keeps what is printed, and lends the worker's database and model. */
export function testHost(cwd: string, variables: Variables = {}) {
  const output = { stdout: "", stderr: "" };
  const streamTo = (name: keyof typeof output) => ({
    write(text: string) {
      output[name] += text;
    },
  });
  const interruption = new AbortController();
  const host: Host = {
    ...terminalOn(streamTo("stdout"), streamTo("stderr")),
    logOutput: streamTo("stderr"),
    variables: { ...inheritedVariables(), ...variables },
    locate: (path) => resolve(cwd, path),
    outputClosed: new AbortController().signal,
    interruption: () => interruption.signal,
    keepHeapSmall() {},
    openEmbedded: lendDatabase,
    openMeaning: lendMeaning,
  };
  return { host, output, interrupt: () => interruption.abort() };
}

/** Runs a command in this process, which saves the seconds that a new one takes to start. */
export function run(cwd: string, args: string[], variables: Variables = {}) {
  const { host, output, interrupt } = testHost(cwd, variables);
  const ended = runCommand(args, host).then((code) => ({ code, ...output }));
  onTestFinished(async () => {
    interrupt();
    await ended;
  });

  return { output, ended, interrupt, says: (words: string) => expect.poll(() => output.stderr).toContain(words) };
}

/** What a `--json` command prints, once it has succeeded. Anything but JSON on a line throws. */
export async function jsonFrom(cwd: string, args: string[], variables: Variables = {}) {
  const { code, stdout, stderr } = await run(cwd, [...args, "--json"], variables).ended;
  expect(code, stderr).toBe(0);
  return stdout
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

/** A copy of the sample desk for `run` alone. It borrows the worker's database, so only one can be in use at a time. */
export async function borrowingDesk(files: Record<string, string> = {}) {
  const dir = await sampleFiles(files);
  await mkdir(join(dir, ".backline", "db"), { recursive: true });
  return dir;
}

const EMPTY_TABLES = sql`do $$ begin
  execute (select 'truncate ' || string_agg(quote_ident(tablename), ', ') || ' restart identity'
    from pg_tables where schemaname = 'public' and tablename <> 'installation');
end $$`;

let shared: Promise<Database> | undefined;
let borrower = { dir: "", open: false };

/** Beside the empty database, so that it is removed with that. */
async function openShared() {
  const dir = await mkdtemp(`${inject("emptyDatabase")}-`);
  await cp(inject("emptyDatabase"), dir, { recursive: true });
  return openPglite(dir, createLog("error"));
}

/** A folder with a database of its own is opened. Any other gets the worker's, emptied if another folder had it last. */
async function lendDatabase(dir: string, log: Log): Promise<Database> {
  if (existsSync(join(dir, "PG_VERSION"))) return openPglite(dir, log);
  if (borrower.open) throw new Error(`${borrower.dir} still has the worker's database.`);

  const previous = borrower.dir;
  borrower = { dir, open: true };
  shared ??= openShared();
  const { db } = await shared;
  if (dir !== previous || dir === "memory://") await db.execute(EMPTY_TABLES);
  return {
    db,
    async close() {
      borrower.open = false;
    },
  };
}

function lendMeaning(options: MeaningOptions): Meaning {
  return options.modelFolder ? openMeaning(options) : { ...sharedMeaning(), close() {} };
}
