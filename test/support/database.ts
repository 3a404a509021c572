import { randomBytes } from "node:crypto";
import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import pg from "pg";
import { afterAll, beforeAll, beforeEach, inject } from "vitest";
import { createLog } from "../../src/common/log.ts";
import { type Database, openPostgres } from "../../src/store/database.ts";
import { openPglite } from "../../src/store/pglite.ts";

const log = createLog("error");

/** A new, unmigrated database on the server at TEST_DATABASE_URL. */
async function createPostgresDatabase(serverUrl: string) {
  const name = `backline_test_${randomBytes(6).toString("hex")}`;
  async function run(statement: string) {
    const admin = new pg.Client(serverUrl);
    await admin.connect();
    await admin.query(statement).finally(() => admin.end());
  }
  await run(`create database ${name}`);
  const url = Object.assign(new URL(serverUrl), { pathname: name }).href;
  return { url, drop: () => run(`drop database ${name} with (force)`) };
}

async function open(): Promise<Database> {
  if (process.env.TEST_DATABASE_URL) {
    const { url, drop } = await createPostgresDatabase(process.env.TEST_DATABASE_URL);
    const { db, close } = await openPostgres(url, log);
    return { db, close: () => close().then(drop) };
  }
  const dir = await mkdtemp(join(tmpdir(), "backline-test-"));
  await cp(inject("emptyDatabase"), dir, { recursive: true });
  const { db, close } = await openPglite(dir, log);
  return { db, close: () => close().then(() => rm(dir, { recursive: true })) };
}

/** One database for the test file, emptied before each test: Postgres when TEST_DATABASE_URL is set, else PGlite. */
export function useDatabase() {
  let database: Database;
  beforeAll(async () => {
    database = await open();
  });
  beforeEach(async () => {
    await database.db.execute(
      sql`truncate tickets, day_spend, sample_ledger, pauses, weekly_reports, caught_up restart identity cascade`,
    );
  });
  afterAll(() => database.close());
  return () => database.db;
}
