import { PGlite } from "@electric-sql/pglite";
import { drizzle } from "drizzle-orm/pglite";
import { migrate } from "drizzle-orm/pglite/migrator";
import type { Log } from "../common/log.ts";
import { type Database, MIGRATIONS, refuseNewerSchema } from "./database.ts";

const TIDY_EVERY_MS = 5 * 60_000;

/**
 * PGlite has no lock, and a second process that opens its folder corrupts it: hold the data folder's lock first.
 * Opening blocks the event loop for seconds, so do it before anything that must answer in time has started.
 */
export async function openPglite(dir: string, log: Log): Promise<Database> {
  const client = await PGlite.create(dir);
  const db = drizzle(client);
  await migrate(db, MIGRATIONS);
  await refuseNewerSchema(db).catch((error) => client.close().then(() => Promise.reject(error)));

  // PGlite runs no background workers, so without this its tables and log only grow.
  async function tidy(): Promise<void> {
    await client.exec("vacuum");
    await client.exec("checkpoint");
  }
  const timer = setInterval(() => {
    tidy().catch((error) => log.error({ error }, "Could not vacuum the embedded database"));
  }, TIDY_EVERY_MS).unref();

  return {
    db,
    async close() {
      clearInterval(timer);
      await client.close();
    },
  };
}
