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
import { setUpSession, setUpTransaction } from "./postgres-session.ts";
import { connectAsPsql, databaseRefusal } from "./postgres-url.ts";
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
const MIGRATION_WAIT_SECONDS = 60;
const LOCK_NOT_AVAILABLE = "55P03";

export async function openPostgres(url: string, log: Log): Promise<Database> {
  const pool = await connectAsPsql(url, (connectionString) => openPool(connectionString, log)).catch((cause) =>
    Promise.reject(databaseRefusal(cause)),
  );

  const db = drizzle(pool);
  // Drizzle's own never gives the connection back when BEGIN fails, so a few restarts of Postgres would empty the pool.
  db.transaction = async (work) => {
    const client = await pool.connect();
    return drizzle(client)
      .transaction((tx) => setUpTransaction(client).then(() => work(tx)))
      .finally(() => client.release());
  };
  return { db, close: () => pool.end() };
}

async function openPool(connectionString: string, log: Log): Promise<pg.Pool> {
  const pool = new pg.Pool({
    connectionString,
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    query_timeout: 120_000,
    onConnect: setUpSession,
  });
  pool.on("error", (error) => log.warn({ error }, "An idle database connection was lost"));
  // A connection lost in mid-transaction fails its next query. Without a listener it would also end the process.
  pool.on("connect", (client) => client.on("error", () => {}));

  try {
    const client = await pool.connect();
    // Closing the connection ends a transaction that failed.
    await upgrade(client, log).finally(() => client.release(true));
    return pool;
  } catch (error) {
    await pool.end();
    throw error;
  }
}

/** The lock belongs to the transaction, so it cannot outlive this process, even in a session that a pooler keeps open. */
async function upgrade(client: pg.PoolClient, log: Log): Promise<void> {
  const db = drizzle(client);
  await client.query("begin");
  await setUpTransaction(client);
  const { rows } = await client.query(
    "select from to_regclass('drizzle.__drizzle_migrations') as t where t is not null",
  );
  if (rows.length > 0 && (await latestMigrationIn(db)) >= latestMigrationKnown()) {
    await client.query("commit");
  } else {
    await takeMigrationLock(client, log);
    // Drizzle's own transaction joins this one, and commits it.
    await migrate(db, MIGRATIONS);
  }
  await refuseNewerSchema(db);
}

async function takeMigrationLock(client: pg.PoolClient, log: Log): Promise<void> {
  await client.query(`set local lock_timeout = '${MIGRATION_WAIT_SECONDS}s'`);
  const holders = await client.query<{ pid: number }>(
    `select pid from pg_locks join pg_database on database = pg_database.oid
      where locktype = 'advisory' and objid = $1 and granted and datname = current_database()`,
    [MIGRATION_LOCK],
  );
  const pid = holders.rows[0]?.pid ?? "PID";
  const advice = `If no other Backline is starting, end it with: select pg_terminate_backend(${pid})`;
  if (holders.rows.length > 0) log.warn(`Waiting for the Postgres session that is upgrading the database. ${advice}`);
  await client.query("select pg_advisory_xact_lock($1)", [MIGRATION_LOCK]).catch((cause) => {
    if (errorCode(cause) !== LOCK_NOT_AVAILABLE) throw cause;
    const problem = `Another Postgres session has held the upgrade's lock for ${MIGRATION_WAIT_SECONDS} seconds.`;
    throw new SetupError(`${problem} ${advice}`, { cause });
  });
}

function latestMigrationKnown(): number {
  return Math.max(...readMigrationFiles(MIGRATIONS).map(({ folderMillis }) => folderMillis));
}

async function latestMigrationIn(db: Db): Promise<number> {
  const latest = sql`coalesce(max(created_at), 0)`.mapWith(Number);
  return only(await db.select({ latest }).from(sql`drizzle.__drizzle_migrations`)).latest;
}

/** Drizzle would carry on, and this release could then damage what a later one has written. */
export async function refuseNewerSchema(db: Db): Promise<void> {
  if ((await latestMigrationIn(db)) > latestMigrationKnown())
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
