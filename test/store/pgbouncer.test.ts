import { spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import pg from "pg";
import { describe, expect, inject, onTestFinished, test, vi } from "vitest";
import { checkDatabase } from "../../src/cli/doctor/database.ts";
import type { Environment } from "../../src/cli/environment.ts";
import { createLog } from "../../src/common/log.ts";
import { openPostgres } from "../../src/store/database.ts";
import { closedPort } from "../cli/backline.ts";
import { ACME, startBot } from "../support/bot.ts";
import { onServer } from "../support/postgres.ts";
import { scratchFolder } from "../support/scratch.ts";

const serverUrl = process.env.TEST_DATABASE_URL ?? "";
const doctor = (DATABASE_URL: string) => checkDatabase({ DATABASE_URL } as Environment);

/** A new database, behind a pooler that gives each transaction the next of its sessions. */
async function startPooler(mode: string) {
  const database = inject("databasePrefix") + randomBytes(4).toString("hex");
  await onServer(serverUrl, `create database ${database}`);
  const { host, port: serverPort, user, password } = new pg.Client(serverUrl);
  const port = await closedPort();
  const settings = [
    "[databases]",
    `db = host=${host} port=${serverPort} dbname=${database} user=${user} ${password ? `password=${password}` : ""}`,
    "[pgbouncer]",
    `listen_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\nauth_type = any`,
    `pool_mode = ${mode}\nserver_round_robin = 1`,
    // It refuses to run as root.
    process.getuid?.() === 0 ? "user = postgres" : "",
  ];
  const dir = await scratchFolder({ "pgbouncer.ini": settings.join("\n") });
  const pooler = spawn("pgbouncer", [join(dir, "pgbouncer.ini")], { stdio: "ignore" });
  onTestFinished(async () => {
    pooler.kill("SIGKILL");
    await once(pooler, "exit");
  });
  const url = `postgres://me@127.0.0.1:${port}/db`;
  await vi.waitFor(() => onServer(url, "select 1"), 20_000);
  return url;
}

async function open(url: string, logs: string[] = []) {
  const { db, close } = await openPostgres(url, createLog("warn", { write: (line) => logs.push(line) }));
  onTestFinished(close);
  return db;
}

describe.runIf(serverUrl && spawnSync("pgbouncer", ["--version"]).status === 0)("behind PgBouncer", () => {
  test("in transaction mode, tickets are answered, and nothing is left in its sessions", async () => {
    const url = await startPooler("transaction");
    const [db] = await Promise.all([open(url), open(url), open(url)]);
    const bot = await startBot(db);

    const tickets = await Promise.all([bot.ticket(ACME), bot.ticket(ACME)]);

    expect(tickets.map(({ articles }) => articles[0])).toEqual(["kb-201", "kb-201"]);
    expect(await doctor(url)).toMatchObject([{ status: "ok", message: expect.stringContaining("through a pooler") }]);
    const leftovers = `select current_setting('enable_seqscan') as scans, (select count(*)::int from pg_prepared_statements) as statements,
      (select count(*)::int from pg_locks join pg_database on database = pg_database.oid where locktype = 'advisory' and datname = current_database()) as locks`;
    expect(await onServer(url, leftovers)).toEqual([{ scans: "on", statements: 0, locks: 0 }]);
  });

  test("a lock that an older release left behind is named, with the way to free it", async () => {
    const url = await startPooler("transaction");
    const [older, logs] = [new pg.Client(url).on("error", () => {}), [] as string[]];
    await older.connect();
    await older.query("begin; select pg_advisory_lock(x'6261636b'::int)");

    const opening = open(url, logs);
    await onServer(url, await vi.waitUntil(() => /select pg_terminate_backend\(\d+\)/.exec(logs.join())?.[0], 20_000));

    await expect(opening).resolves.toBeDefined();
  });

  test("statement mode is refused by name", async () => {
    const url = await startPooler("statement");

    await expect(doctor(url)).rejects.toThrow("statement pooling mode");
    await expect(open(url)).rejects.toThrow("statement pooling mode");
  });
});
