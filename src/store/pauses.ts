import { asc, desc } from "drizzle-orm";
import type { Person } from "../ticket/escalations/index.ts";
import type { Db } from "./database.ts";
import { pauses } from "./schema.ts";

/** Who paused the bot, or nothing while it is running. */
export async function pausedBy(db: Db): Promise<Person | undefined> {
  const [latest] = await db.select().from(pauses).orderBy(desc(pauses.id)).limit(1);
  return latest?.paused ? latest.by : undefined;
}

export async function setPaused(db: Db, paused: boolean, by: Person): Promise<void> {
  await db.insert(pauses).values({ paused, by, at: new Date() });
}

export function pauseHistory(db: Db): Promise<{ paused: boolean; by: Person; at: Date }[]> {
  return db.select().from(pauses).orderBy(asc(pauses.id));
}
