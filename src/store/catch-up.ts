import { and, eq, gt, max, notInArray, sql } from "drizzle-orm";
import { DAY_MS, latestCredibleTime } from "../common/dates.ts";
import type { SlackThread } from "../ticket/intake/index.ts";
import { type Db, only } from "./database.ts";
import { caughtUp, tickets } from "./schema.ts";

/** When every mark was dated ahead, nothing says when Backline last read. Too far back would make tickets of old posts. */
const GUESSED_GAP_MS = 3_600_000;

/** The time up to which history has been read. The first call sets it, so nothing older becomes a ticket. */
export async function caughtUpUntil(db: Db): Promise<Date> {
  const datedAhead = await db.delete(caughtUp).where(gt(caughtUp.until, latestCredibleTime())).returning();
  const { until } = only(await db.select({ until: max(caughtUp.until) }).from(caughtUp));
  if (until) return until;

  const first = new Date(Date.now() - (datedAhead.length > 0 ? GUESSED_GAP_MS : 0));
  await markCaughtUp(db, first);
  return first;
}

/** Each day has a mark of its own, so one from a clock that was ahead does not replace the last true one. */
export async function markCaughtUp(db: Db, until: Date): Promise<void> {
  await db
    .insert(caughtUp)
    .values({ id: Math.floor(until.getTime() / DAY_MS), until })
    .onConflictDoUpdate({ target: caughtUp.id, set: { until: sql`greatest(${caughtUp.until}, excluded.until)` } });
}

/** Tickets posted after that time which are neither at work nor waiting on a person. */
export async function settledThreads(db: Db, lane: string, after: Date): Promise<SlackThread[]> {
  const rows = await db
    .select({ channel: tickets.slackChannel, ts: tickets.slackTs })
    .from(tickets)
    .where(
      and(eq(tickets.lane, lane), gt(tickets.openedAt, after), notInArray(tickets.status, ["working", "escalated"])),
    );
  return rows.flatMap(({ channel, ts }) =>
    channel && ts && Number(ts) * 1_000 > after.getTime() ? [{ channel, ts }] : [],
  );
}
