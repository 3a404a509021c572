import { constants, existsSync } from "node:fs";
import { access, stat } from "node:fs/promises";
import { dirname } from "node:path";
import pg from "pg";
import { SetupError } from "../../common/errors.ts";
import { createLog } from "../../common/log.ts";
import { isBehindPooler } from "../../store/postgres-session.ts";
import { connectAsPsql, databaseRefusal } from "../../store/postgres-url.ts";
import { withCleanup } from "../cleanup.ts";
import type { Environment } from "../environment.ts";
import { databaseDir, openStorage } from "../storage.ts";
import { failure, noted, ok, PATIENCE_MS, type Verdict, warning } from "./finding.ts";

const FOR_TRIALS = "It is for trials: set DATABASE_URL for anything that you rely on.";

export async function checkDatabase(env: Environment): Promise<Verdict[]> {
  if (env.DATABASE_URL)
    return [
      await connectAsPsql(env.DATABASE_URL, checkPostgres).catch((cause) => Promise.reject(databaseRefusal(cause))),
    ];
  if (existsSync(databaseDir(env.dataDir))) return [await checkEmbedded(env)];
  if (await canCreate(env.dataDir)) return [noted(`The first run makes one in ${env.dataDir}. ${FOR_TRIALS}`)];
  return [failure(`Cannot keep data in ${env.dataDir}. Set BACKLINE_DATA_DIR to a writable folder on a local disk.`)];
}

/** With a bare client, because opening it as the bot does would create the tables. */
async function checkPostgres(connectionString: string): Promise<Verdict> {
  const client = new pg.Client({ connectionString, connectionTimeoutMillis: PATIENCE_MS, query_timeout: PATIENCE_MS });
  // A lost connection also fails the query, which is where it is reported.
  client.on("error", () => {});
  try {
    await client.connect();
    // A pooler in statement mode refuses this, and says so.
    await client.query("begin");
    const route = (await isBehindPooler(client)) ? " through a pooler" : "";
    const { rows } = await client.query<{ version: string; readOnly: boolean; mayCreate: boolean | null }>(`
      select split_part(current_setting('server_version'), ' ', 1) as version,
        current_setting('transaction_read_only') = 'on' as "readOnly",
        has_database_privilege(current_database(), 'create')
          and has_schema_privilege(current_schema(), 'create') as "mayCreate"`);
    await client.query("rollback");
    const [server] = rows;
    if (server?.readOnly) return failure("DATABASE_URL names a read-only database. Name the primary.");
    if (!server?.mayCreate)
      return failure("The user in DATABASE_URL may not create schemas and tables. Make it the database's owner.");
    return ok(`Postgres ${server.version} answers${route}, and Backline may keep its tables there.`);
  } finally {
    await client.end();
  }
}

/** A process that has it open is proof enough, and must stay its only owner. */
function checkEmbedded(env: Environment): Promise<Verdict> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  return withCleanup(async (defer) => {
    const options = { env, command: "doctor", canUse: () => true, log: createLog("silent"), defer, signal };
    const storage = await openStorage(options);
    const state = "remote" in storage ? "is open in a running Backline" : "opens";
    return ok(`The embedded one in ${env.dataDir} ${state}. ${FOR_TRIALS}`);
  }).catch((error) => {
    if (error instanceof SetupError || !signal.aborted) throw error;
    return warning(`Another Backline process holds ${env.dataDir} and does not answer. Resume it, or stop it.`);
  });
}

async function canCreate(dir: string): Promise<boolean> {
  if (!existsSync(dir)) return canCreate(dirname(dir));
  const writable = await access(dir, constants.W_OK | constants.X_OK).then(
    () => true,
    () => false,
  );
  return writable && (await stat(dir)).isDirectory();
}
