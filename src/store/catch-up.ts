import { sql } from "drizzle-orm";
import { type Db, only } from "./database.ts";
import { caughtUp } from "./schema.ts";

/** Moves the mark up to `until`, never back, and gives it. The first call sets it, so nothing older becomes a ticket. */
export async function markCaughtUp(db: Db, until: Date, ifUnset: Date): Promise<Date> {
  const rows = await db
    .insert(caughtUp)
    .values({ until: ifUnset })
    .onConflictDoUpdate({
      target: caughtUp.id,
      set: { until: sql`greatest(${caughtUp.until}, ${until.toISOString()})` },
    })
    .returning();
  return only(rows).until;
}
