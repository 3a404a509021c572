import { randomBytes } from "node:crypto";
import { cp } from "node:fs/promises";
import { getTableName, sql } from "drizzle-orm";
import { beforeEach, inject } from "vitest";
import { createLog } from "../../src/common/log.ts";
import { type Db, openPostgres } from "../../src/store/database.ts";
import { openPglite } from "../../src/store/pglite.ts";
import { incidents, installation, tickets } from "../../src/store/schema.ts";
import { onServer } from "./postgres.ts";

const log = createLog("error");

/** Deleting a few rows takes a fraction of the time that `truncate` needs to make each table's files again. */
const EMPTY_EVERY_TABLE = sql.raw(`do $$
  declare name text;
  begin
    for name in
      select tablename from pg_tables where schemaname = 'public' and tablename <> '${getTableName(installation)}'
      order by tablename in ('${getTableName(tickets)}', '${getTableName(incidents)}')
    loop execute format('delete from %I', name); end loop;
    perform setval(oid, 1, false) from pg_class where relkind = 'S' and relnamespace = 'public'::regnamespace;
  end $$`);

let shared: Promise<Db> | undefined;

/** Nothing closes it: it ends with the worker, and the global set-up then removes what is left. */
async function open(): Promise<Db> {
  const suffix = randomBytes(4).toString("hex");
  const serverUrl = process.env.TEST_DATABASE_URL;
  if (serverUrl) {
    const name = inject("databasePrefix") + suffix;
    await onServer(serverUrl, `create database ${name}`);
    return (await openPostgres(Object.assign(new URL(serverUrl), { pathname: name }).href, log)).db;
  }
  const dir = `${inject("emptyDatabase")}-${suffix}`;
  await cp(inject("emptyDatabase"), dir, { recursive: true });
  return (await openPglite(dir, log)).db;
}

/** One database for all of a worker's tests, emptied before each: Postgres when TEST_DATABASE_URL is set, else PGlite. */
export function useDatabase() {
  let db: Db;
  beforeEach(async () => {
    shared ??= open();
    db = await shared;
    await db.execute(EMPTY_EVERY_TABLE);
  });
  return () => db;
}
