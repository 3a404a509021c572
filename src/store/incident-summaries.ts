import type { Db } from "./database.ts";

/** `minutes` is how long it lasted, and null while it goes on. */
export async function incidentsOpenedIn(
  _db: Db,
  _week: { from: string; to: string },
): Promise<{ id: string; tickets: number; minutes: number | null }[]> {
  return [];
}
