import { and, desc, eq, gt, inArray, isNotNull, isNull, lt, ne, or, type SQL, sql } from "drizzle-orm";
import { daysBefore } from "../common/dates.ts";
import type { RelatedTicket } from "../ticket/views/index.ts";
import type { Db } from "./database.ts";
import { accountTickets, erasures, ticketSearch, tickets } from "./schema.ts";

const RECENT_DAYS = 90;
/** More than a card shows, since some may be in channels that it cannot mention. */
export const CANDIDATES = 12;

async function ticketsWhere(db: Db, condition: SQL | undefined): Promise<RelatedTicket[]> {
  const { id, slackChannel: channel, slackTs: ts, openedAt, status } = tickets;
  const rows = await db
    .select({ id, channel, ts, openedAt, status, resolvedBy: ticketSearch.resolvedBy })
    .from(tickets)
    .leftJoin(ticketSearch, eq(ticketSearch.ticketId, id))
    .leftJoin(erasures, eq(erasures.ticketId, id))
    .where(and(condition, isNull(erasures.ticketId), ne(status, "cancelled")))
    .orderBy(desc(id));
  return rows.flatMap(({ channel, ts, openedAt, ...row }) =>
    channel && ts ? [{ ...row, thread: { channel, ts }, openedAt: openedAt.toISOString() }] : [],
  );
}

/** The account's Slack tickets before that one, newest first. */
export function earlierTicketsOf(db: Db, customerId: string, ticketId: number): Promise<RelatedTicket[]> {
  const latest = db
    .select({ id: accountTickets.ticketId })
    .from(accountTickets)
    .where(and(eq(accountTickets.customerId, customerId), lt(accountTickets.ticketId, ticketId)))
    .orderBy(desc(accountTickets.ticketId))
    .limit(CANDIDATES);
  // A ticket stays listed under an account that it was wrongly matched to. A current search row has the right one.
  const isStillTheirs = or(
    isNull(ticketSearch.customer),
    lt(ticketSearch.position, tickets.position),
    sql`starts_with(${ticketSearch.customer}, ${`${customerId}\n`})`,
  );
  const isRecent = gt(tickets.openedAt, daysBefore(new Date(), RECENT_DAYS));
  return ticketsWhere(db, and(inArray(tickets.id, latest), isRecent, isStillTheirs));
}

/** Those of these that still stand as resolved by a person, in the order given. */
export async function resolvedAmong(db: Db, ids: number[]): Promise<RelatedTicket[]> {
  const found = await ticketsWhere(db, and(inArray(tickets.id, ids), isNotNull(ticketSearch.resolvedBy)));
  return found.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
}

export function latestResolved(db: Db, most: number): Promise<{ id: number; terms: string[] }[]> {
  return db
    .select({ id: ticketSearch.ticketId, terms: ticketSearch.terms })
    .from(ticketSearch)
    .where(isNotNull(ticketSearch.resolvedBy))
    .orderBy(desc(ticketSearch.ticketId))
    .limit(most);
}
