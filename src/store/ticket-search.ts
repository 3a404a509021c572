import { and, asc, desc, eq, gt, gte, inArray, isNotNull, isNull, lt, or, type SQL, sql } from "drizzle-orm";
import type { Status } from "../ticket/state.ts";
import type { Db } from "./database.ts";
import { erasures, ticketSearch, tickets } from "./schema.ts";

export type SearchRow = typeof ticketSearch.$inferInsert;

/** From one ISO time up to another. */
export interface Period {
  from?: string | undefined;
  to?: string | undefined;
}

/** One word or phrase of a search. A ticket has it in its text, or in any of the other ways that are given. */
export interface SearchTerm {
  text?: string | undefined;
  ticketId?: number | undefined;
  /** The helpdesk's number, or the id that a ticket file gave. */
  otherNumber?: string | undefined;
  statuses?: Status[] | undefined;
  opened?: Period | undefined;
}

/** A ticket must meet all of it. Texts are folded as the rows are. */
export interface TicketQuery {
  terms: SearchTerm[];
  customer?: string | undefined;
  channels?: string[];
}

/** Tickets whose row is missing or behind their journal. With `resolvedSince`, only newer ones that a person may have resolved. */
export async function ticketsToIndex(
  db: Db,
  { after, most, resolvedSince }: { after: number; most: number; resolvedSince: Date | undefined },
): Promise<number[]> {
  const mayBeResolved = or(eq(tickets.status, "resolved"), isNotNull(tickets.helpdeskId));
  const rows = await db
    .select({ id: tickets.id })
    .from(tickets)
    .leftJoin(ticketSearch, eq(ticketSearch.ticketId, tickets.id))
    .leftJoin(erasures, eq(erasures.ticketId, tickets.id))
    .where(
      and(
        gt(tickets.id, after),
        isNull(erasures.ticketId),
        or(isNull(ticketSearch.ticketId), lt(ticketSearch.position, tickets.position)),
        resolvedSince && and(gte(tickets.openedAt, resolvedSince), mayBeResolved),
      ),
    )
    .orderBy(asc(tickets.id))
    .limit(most);
  return rows.map(({ id }) => id);
}

/** Never writes over a newer row, or for a ticket that has been erased since it was read. */
export function saveSearchRows(db: Db, rows: readonly SearchRow[]): Promise<void> {
  const ids = rows.map(({ ticketId }) => ticketId);
  return db.transaction(async (tx) => {
    // The lock keeps erasure out until the commit. A ticket that is being written is left for the next refresh.
    const locked = await tx
      .select({ id: tickets.id })
      .from(tickets)
      .where(inArray(tickets.id, ids))
      .for("share", { skipLocked: true });
    const erased = await tx.select({ id: erasures.ticketId }).from(erasures).where(inArray(erasures.ticketId, ids));
    const writable = rows
      .filter(({ ticketId }) => locked.some(({ id }) => id === ticketId) && !erased.some(({ id }) => id === ticketId))
      .sort((a, b) => a.ticketId - b.ticketId);
    if (writable.length === 0) return;

    await tx
      .insert(ticketSearch)
      .values(writable)
      .onConflictDoUpdate({
        target: ticketSearch.ticketId,
        set: {
          position: sql`excluded.position`,
          text: sql`excluded.text`,
          customer: sql`excluded.customer`,
          resolvedBy: sql`excluded.resolved_by`,
          terms: sql`excluded.terms`,
        },
        setWhere: sql`${ticketSearch.position} < excluded.position`,
      });
  });
}

/** `strpos` has no wildcards, so % and _ are only themselves. */
function conditionFor({ text, ticketId, otherNumber, statuses, opened }: SearchTerm): SQL | undefined {
  return or(
    text === undefined ? undefined : sql`strpos(${ticketSearch.text}, ${text}) > 0`,
    ticketId === undefined ? undefined : eq(tickets.id, ticketId),
    ...(otherNumber === undefined
      ? []
      : [tickets.helpdeskNumber, tickets.helpdeskId, tickets.name].map((column) => eq(column, otherNumber))),
    statuses && inArray(tickets.status, statuses),
    and(
      opened?.from ? gte(tickets.openedAt, new Date(opened.from)) : undefined,
      opened?.to ? lt(tickets.openedAt, new Date(opened.to)) : undefined,
    ),
  );
}

/** Newest first, and without shadows. */
export async function ticketsMatching(
  db: Db,
  { terms, customer, channels }: TicketQuery,
  { olderThan, most }: { olderThan: number | null; most: number },
): Promise<number[]> {
  const rows = await db
    .select({ id: tickets.id })
    .from(tickets)
    .leftJoin(ticketSearch, eq(ticketSearch.ticketId, tickets.id))
    .where(
      and(
        isNull(tickets.shadowOf),
        olderThan === null ? undefined : lt(tickets.id, olderThan),
        customer === undefined ? undefined : sql`strpos(${ticketSearch.customer}, ${customer}) > 0`,
        channels && inArray(tickets.slackChannel, channels),
        ...terms.map(conditionFor),
      ),
    )
    .orderBy(desc(tickets.id))
    .limit(most);
  return rows.map(({ id }) => id);
}

export async function ticketChannels(db: Db): Promise<string[]> {
  const rows = await db.selectDistinct({ channel: tickets.slackChannel }).from(tickets);
  return rows.flatMap(({ channel }) => channel ?? []);
}
