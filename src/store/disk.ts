import { statfs } from "node:fs/promises";
import { sql } from "drizzle-orm";
import { isDiskFull } from "../common/errors.ts";
import type { Db } from "./database.ts";

/** One file of Postgres's write-ahead log, without room for which it stops. */
const LEAST_FREE_BYTES = 16 * 2 ** 20;

/** For the embedded database. */
export async function folderHasRoom(dir: string): Promise<boolean> {
  const { blocks, bavail, bsize } = await statfs(dir);
  // Some network file systems report no size at all.
  return blocks === 0 || bavail * bsize >= LEAST_FREE_BYTES;
}

/** Reads go on working on a full disk, and so do updates that fit in pages already there. A new table needs a new page. */
export function serverHasRoom(db: Db): Promise<boolean> {
  return db.execute(sql`create temporary table room_probe on commit drop as select 1`).then(
    () => true,
    (error) => !isDiskFull(error),
  );
}
