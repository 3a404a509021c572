import { join } from "node:path";
import { sql } from "drizzle-orm";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { drizzle } from "drizzle-orm/node-postgres";
import { migrate } from "drizzle-orm/node-postgres/migrator";
import type { PgDatabase, PgQueryResultHKT } from "drizzle-orm/pg-core";
import pg from "pg";
import { errorCode, SetupError } from "../common/errors.ts";
import type { Log } from "../common/log.ts";
import { PACKAGE_DIR } from "../common/package.ts";
import { installation } from "./schema.ts";

/** Either driver, or a transaction on one. Inside a transaction use only that: the outer handle hangs PGlite. */
export type Db = PgDatabase<PgQueryResultHKT>;

export interface Database {
  db: Db;
  close(): Promise<void>;
}

export const MIGRATIONS: { migrationsFolder: string } = { migrationsFolder: join(PACKAGE_DIR, "migrations") };

/** Any number will do, as long as every process uses the same one. */
const MIGRATION_LOCK = 0x6261636b;

/**
 * A prepared statement keeps the plan that it got when its tables were small, which would be to read them whole. JIT is
 * off because discouraging those scans inflates the cost estimates that trigger it.
 */
const PLANS = "set enable_seqscan = off; set jit = off";
/** A process that freezes with a row locked must not hold up the batches of every other. */
const PATIENCE = "set lock_timeout = '2s'; set idle_in_transaction_session_timeout = '10s'";
/** Compressing checkpoints the default way takes more of Postgres's time than writing them. Not every build has LZ4. */
const COMPRESSION = `select set_config(name, 'lz4', false) from pg_settings
  where name = 'default_toast_compression' and 'lz4' = any(enumvals)`;

export async function openPostgres(url: string, log: Log): Promise<Database> {
  const pool = new pg.Pool({
    connectionString: url,
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    query_timeout: 120_000,
    onConnect: (client) => client.query(`${PLANS}; ${PATIENCE}; ${COMPRESSION}`),
  });
  pool.on("error", (error) => log.warn({ error }, "An idle database connection was lost"));
  // A connection lost in mid-transaction fails its next query. Without a listener it would also end the process.
  pool.on("connect", (client) => client.on("error", () => {}));

  try {
    const client = await pool.connect();
    try {
      await client.query("set lock_timeout = 0");
      await client.query("select pg_advisory_lock($1)", [MIGRATION_LOCK]);
      await migrate(drizzle(client), MIGRATIONS);
      await refuseNewerSchema(drizzle(client));
    } finally {
      // Ending the session frees the lock.
      client.release(true);
    }
  } catch (cause) {
    await pool.end();
    if (cause instanceof SetupError) throw cause;
    const root = cause instanceof Error && cause.cause instanceof Error ? cause.cause : cause;
    const detail = (root instanceof Error && root.message) || errorCode(cause);
    throw new SetupError(`Cannot use the database at DATABASE_URL: ${detail}. Check the URL, or unset it.`, { cause });
  }

  const db = drizzle(pool);
  // Drizzle's own never gives the connection back when BEGIN fails, so a few restarts of Postgres would empty the pool.
  db.transaction = async (work) => {
    const client = await pool.connect();
    return drizzle(client)
      .transaction(work)
      .finally(() => client.release());
  };
  return { db, close: () => pool.end() };
}

/** Drizzle would carry on, and this release could then damage what a later one has written. */
export async function refuseNewerSchema(db: Db): Promise<void> {
  const known = Math.max(...readMigrationFiles(MIGRATIONS).map(({ folderMillis }) => folderMillis));
  const newer = await db
    .select({ one: sql`1` })
    .from(sql`drizzle.__drizzle_migrations`)
    .where(sql`created_at > ${known}`);
  if (newer.length > 0)
    throw new SetupError("This database was upgraded by a newer Backline. Upgrade this one, or restore a backup.");
}

export async function installationId(db: Db): Promise<string> {
  return only(await db.select().from(installation)).id;
}

/** The row of a query that cannot come back empty. */
export function only<Row>([row]: readonly Row[]): Row {
  if (row === undefined) throw new Error("The query returned no row.");
  return row;
}
