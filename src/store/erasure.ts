import { and, asc, eq, gt, inArray, isNull, lt, lte, or, sql } from "drizzle-orm";
import { nextDeadline } from "../ticket/deadlines.ts";
import { tombstoneOf } from "../ticket/erase.ts";
import { replay } from "../ticket/evolve.ts";
import { owed } from "../ticket/owed.ts";
import { concerns } from "../ticket/privacy/index.ts";
import { statusOf, type Ticket } from "../ticket/state.ts";
import { EVENT_VERSION } from "../ticket/upcast/index.ts";
import { closeCheckpoints } from "./checkpoints.ts";
import type { Db } from "./database.ts";
import { changingIncidents, forgetInIncidents } from "./incidents.ts";
import { loadJournals } from "./journal.ts";
import { accountTickets, erasures, events, learnedArticles, ticketSearch, tickets } from "./schema.ts";
import { loadCalls } from "./spend.ts";

const PAGE = 200;

export interface Erased {
  /** The ticket and its shadow, as their tombstones fold. */
  tombstones: { id: number; ticket: Ticket }[];
  /** The ids of the articles saved from it, which keep what their author wrote. */
  articles: string[];
}

/** Erases a ticket with its shadow. Doing it again changes nothing. */
export function eraseTicket(db: Db, ticketId: number): Promise<Erased> {
  const id = Math.abs(ticketId);
  return changingIncidents(db, async (tx) => {
    const rows = await tx
      .select({ id: tickets.id })
      .from(tickets)
      .where(inArray(tickets.id, [id, -id]))
      .orderBy(asc(tickets.id))
      .for("no key update");
    const tombstones: Erased["tombstones"] = [];
    for (const row of rows) tombstones.push({ id: row.id, ticket: await replaceJournal(tx, row.id) });
    return { tombstones, articles: await forgetQuestions(tx, id) };
  });
}

/** Positions only ever rise, so a reader that knows an earlier one finds the whole tombstone after it. */
async function replaceJournal(tx: Db, id: number): Promise<Ticket> {
  const journal = (await loadJournals(tx, [id])).get(id) ?? [];
  const before = replay(journal);
  if (!before) throw new Error("A ticket has no events.");
  if (before.erased) return before;

  const now = new Date();
  const tombstone = tombstoneOf(before, journal, (await loadCalls(tx, [id])).get(id) ?? [], now);
  const ticket = replay(tombstone) ?? before;
  await tx.delete(events).where(and(eq(events.ticketId, id), lte(events.position, before.position)));
  await tx.insert(events).values(
    tombstone.map(({ at, ...event }, index) => {
      return { ticketId: id, position: before.position + 1 + index, version: EVENT_VERSION, at: new Date(at), event };
    }),
  );

  await closeCheckpoints(
    tx,
    id,
    before.runs.map((run) => run.id),
  );

  const status = statusOf(ticket);
  // The sweeper sends what is owed, whenever a bot next runs.
  const due = owed(ticket).length > 0 ? now : nextDeadline(ticket);
  const dueAt = due === undefined ? null : new Date(due);
  await tx
    .update(tickets)
    .set({ status, dueAt, hasWork: false, follows: null, position: ticket.position })
    .where(eq(tickets.id, id));
  // An approval keeps its account, for the audit and for approvers' limits.
  await tx.delete(accountTickets).where(and(eq(accountTickets.ticketId, id), isNull(accountTickets.askedAt)));
  await forgetInIncidents(tx, id, before);
  await tx.delete(ticketSearch).where(eq(ticketSearch.ticketId, id));
  await tx.insert(erasures).values({ ticketId: id });
  return ticket;
}

async function forgetQuestions(tx: Db, ticketId: number): Promise<string[]> {
  const saved = await tx.select().from(learnedArticles).where(eq(learnedArticles.ticketId, ticketId));
  for (const { id, article } of saved) {
    await tx
      .update(learnedArticles)
      .set({ article: { ...article, question: "" } })
      .where(eq(learnedArticles.id, id));
  }
  return saved.map(({ id }) => `learned-${id}`);
}

/** Every ticket that an input file gave that id, since `ask` stores each run of it. Else the one that Backline did. */
export async function ticketsNamed(db: Db, name: string): Promise<number[]> {
  const select = () => db.select({ id: tickets.id }).from(tickets).orderBy(asc(tickets.id));
  const named = await select().where(and(eq(tickets.name, name), isNull(tickets.shadowOf)));
  const number = /^BL-(\d{1,9})(?:-shadow)?$/i.exec(name)?.[1];
  const rows = named.length > 0 || !number ? named : await select().where(eq(tickets.id, Number(number)));
  return rows.map(({ id }) => id);
}

/** The tickets of the customer who goes by these ids and emails. It reads every event. */
export async function ticketsOfCustomer(db: Db, given: readonly string[]): Promise<number[]> {
  const names = given.map((name) => name.toLowerCase());
  const mentioned = names.map((name) => sql`strpos(lower(${events.event}::text), ${name}) > 0`);
  const rows = await db
    .selectDistinct({ id: events.ticketId })
    .from(events)
    .where(and(gt(events.ticketId, 0), or(sql`false`, ...mentioned)))
    .orderBy(asc(events.ticketId));

  const found: number[] = [];
  for (let start = 0; start < rows.length; start += PAGE) {
    const ids = rows.slice(start, start + PAGE).map(({ id }) => id);
    for (const [id, journal] of await loadJournals(db, ids)) if (concerns(journal, names)) found.push(id);
  }
  return found;
}

/** The oldest that are not yet erased. */
export async function ticketsOpenedBefore(db: Db, time: Date, most: number): Promise<number[]> {
  const rows = await db
    .select({ id: tickets.id })
    .from(tickets)
    .leftJoin(erasures, eq(erasures.ticketId, tickets.id))
    .where(and(lt(tickets.openedAt, time), isNull(tickets.shadowOf), isNull(erasures.ticketId)))
    .orderBy(asc(tickets.openedAt))
    .limit(most);
  return rows.map(({ id }) => id);
}

export async function boardsToClear(db: Db): Promise<number[]> {
  const rows = await db.select().from(erasures).where(sql`not ${erasures.boardCleared}`).limit(PAGE);
  return rows.map(({ ticketId }) => ticketId);
}

export async function markBoardsCleared(db: Db, ids: readonly number[]): Promise<void> {
  await db
    .update(erasures)
    .set({ boardCleared: true })
    .where(inArray(erasures.ticketId, [...ids]));
}
