import type pg from "pg";

/**
 * A prepared statement keeps the plan that it got when its tables were small, which would be to read them whole. JIT is
 * off because discouraging those scans inflates the cost estimates that trigger it.
 */
const PLANS = "set enable_seqscan = off; set jit = off";
/** A process that freezes with a row locked must not hold up the batches of every other. */
const PATIENCE = ["lock_timeout = '2s'", "idle_in_transaction_session_timeout = '10s'"];
/** Compressing checkpoints the default way takes more of Postgres's time than writing them. Not every build has LZ4. */
const COMPRESSION = `select set_config(name, 'lz4', false) from pg_settings
  where name = 'default_toast_compression' and 'lz4' = any(enumvals)`;

const pooled = new WeakSet<pg.ClientBase>();

/** A pooler such as PgBouncer greets a client with a process id of its own making. */
export async function isBehindPooler(client: pg.ClientBase): Promise<boolean> {
  const { rows } = await client.query<{ pid: number }>("select pg_backend_pid() as pid");
  return !("processID" in client) || rows[0]?.pid !== client.processID;
}

/** A pooler may give each transaction another session, and lend this one to other programs. So nothing is left in it. */
export async function setUpSession(client: pg.ClientBase): Promise<void> {
  if (!(await isBehindPooler(client))) {
    await client.query([PLANS, ...PATIENCE.map((setting) => `set ${setting}`), COMPRESSION].join("; "));
    return;
  }
  pooled.add(client);
  const query = client.query.bind(client) as (config: string | pg.QueryConfig, ...rest: unknown[]) => unknown;
  // A statement with no name is not kept.
  const unnamed: typeof query = (config, ...rest) =>
    query(typeof config === "string" ? config : { ...config, name: undefined }, ...rest);
  Object.assign(client, { query: unnamed });
}

/** Behind a pooler, gives a transaction that has just begun the limits that its session lacks. */
export async function setUpTransaction(client: pg.ClientBase): Promise<void> {
  if (pooled.has(client)) await client.query(PATIENCE.map((setting) => `set local ${setting}`).join("; "));
}
