import { and, asc, desc, eq, gt, gte, inArray, isNotNull, isNull, lt, or, sql } from "drizzle-orm";
import { latestCredibleTime } from "../common/dates.ts";
import type { Db } from "./database.ts";
import { events, tickets, weeklyReports } from "./schema.ts";

/** Longer than any post takes, so a claim this old was left by a worker that died. */
const CLAIM_MS = 60_000;

export interface ReportWeek {
  week: string;
  until: Date;
}

export interface WeeklyReportClaim {
  week: string;
  claimedAt: Date;
  started: boolean;
}

/**
 * On the bot's first start, marks the week before as done: there was no Backline to report on. A week that has not ended
 * was taken on by a clock that was ahead, and is owed again.
 */
export async function startReporting(db: Db, weekBefore: ReportWeek): Promise<void> {
  await db.delete(weeklyReports).where(gt(weeklyReports.until, latestCredibleTime()));
  if ((await lastReported(db)) === undefined)
    await db
      .insert(weeklyReports)
      .values({ ...weekBefore, done: true })
      .onConflictDoNothing();
}

export async function lastReported(db: Db): Promise<ReportWeek | undefined> {
  const [latest] = await db
    .select()
    .from(weeklyReports)
    .where(eq(weeklyReports.done, true))
    .orderBy(desc(weeklyReports.week))
    .limit(1);
  return latest;
}

/** Gives nothing when the report is done, or another worker is at it. */
export async function claimWeeklyReport(db: Db, { week, until }: ReportWeek): Promise<WeeklyReportClaim | undefined> {
  const claimedAt = new Date();
  const free = or(
    isNull(weeklyReports.claimedAt),
    lt(weeklyReports.claimedAt, new Date(claimedAt.getTime() - CLAIM_MS)),
    gt(weeklyReports.claimedAt, latestCredibleTime()),
  );
  const [claim] = await db
    .insert(weeklyReports)
    .values({ week, until, claimedAt })
    .onConflictDoUpdate({
      target: weeklyReports.week,
      set: { until, claimedAt },
      setWhere: and(eq(weeklyReports.done, false), free),
    })
    .returning({ started: weeklyReports.started });
  return claim && { ...claim, week, claimedAt };
}

/** False when another worker has taken the claim over. */
export async function updateWeeklyReport(
  db: Db,
  { week, claimedAt }: WeeklyReportClaim,
  change: Partial<typeof weeklyReports.$inferInsert>,
): Promise<boolean> {
  const ours = and(eq(weeklyReports.week, week), eq(weeklyReports.claimedAt, claimedAt));
  return (await db.update(weeklyReports).set(change).where(ours).returning()).length > 0;
}

/**
 * Slack tickets that are open, or that were opened before `to` and have changed since `from`. Also each shadow since
 * `pairsFrom`, with its live ticket. Those from `ask` are neither.
 */
export async function weeklyReportTicketIds(
  db: Db,
  { from, to }: { from: string; to: string },
  pairsFrom: string,
): Promise<number[]> {
  const rows = await db
    .select({ id: tickets.id, shadowOf: tickets.shadowOf })
    .from(tickets)
    .leftJoin(events, and(eq(events.ticketId, tickets.id), eq(events.position, tickets.position)))
    .where(
      or(
        and(isNotNull(tickets.slackChannel), inArray(tickets.status, ["working", "escalated"])),
        and(
          lt(tickets.openedAt, new Date(to)),
          or(
            and(isNotNull(tickets.slackChannel), gte(events.at, new Date(from))),
            and(isNotNull(tickets.shadowOf), gte(tickets.openedAt, new Date(pairsFrom))),
          ),
        ),
      ),
    )
    .orderBy(asc(tickets.id));
  return [...new Set(rows.flatMap(({ id, shadowOf }) => (shadowOf === null ? [id] : [shadowOf, id])))];
}

/** Cancelled tickets do not count, or a channel full of chatter could be sent the report. */
export async function busiestChannel(db: Db): Promise<string | null> {
  const [busiest] = await db
    .select({ channel: tickets.slackChannel })
    .from(tickets)
    .where(isNotNull(tickets.slackChannel))
    .groupBy(tickets.slackChannel)
    .orderBy(desc(sql`count(*) filter (where ${tickets.status} <> 'cancelled')`))
    .limit(1);
  return busiest?.channel ?? null;
}
