import { and, asc, eq, inArray, isNull, lte } from "drizzle-orm";
import { SetupError } from "../common/errors.ts";
import type { Command } from "../ticket/commands.ts";
import { nextDeadline } from "../ticket/deadlines.ts";
import { decide } from "../ticket/decide.ts";
import { EVENT_VERSION, type Opening, type Recorded, type SlackThread } from "../ticket/events.ts";
import { replay } from "../ticket/evolve.ts";
import { owed } from "../ticket/owed.ts";
import { type Status, statusOf, type Ticket } from "../ticket/state.ts";
import { saveArticle } from "./articles.ts";
import type { Db } from "./database.ts";
import { events, tickets } from "./schema.ts";

/** How long owed work may sit before the sweeper sends it again. */
const RESEND_AFTER_MS = 5_000;
const SWEEP_BATCH = 200;

export interface Change {
  id: number;
  before: Ticket | undefined;
  ticket: Ticket;
  /** Empty when the command was refused. */
  events: Recorded[];
}

/** The ticket, and then its shadow if it is given one. Empty when that Slack message is already a ticket. */
export async function openTicket(db: Db, lane: string, opening: Opening, shadow?: Partial<Opening>): Promise<Change[]> {
  // The unique key decides. Looking first only saves a ticket number.
  if (opening.slack && (await ticketInThread(db, opening.slack)) !== undefined) return [];

  return db.transaction(async (tx) => {
    const live = await insertTicket(tx, lane, opening);
    const twin =
      live && shadow && (await insertTicket(tx, lane, { ...opening, ...shadow, slack: null, shadowOf: live.id }));
    return [live, twin].filter((change) => change !== undefined);
  });
}

async function insertTicket(tx: Db, lane: string, opening: Opening): Promise<Change | undefined> {
  const { name, slack, shadowOf } = opening;
  const [row] = await tx
    .insert(tickets)
    .values({
      id: shadowOf === null ? undefined : -shadowOf,
      name,
      lane,
      shadowOf,
      slackChannel: slack?.channel,
      slackTs: slack?.ts,
      status: "working",
      openedAt: new Date(),
    })
    .onConflictDoNothing()
    .returning({ id: tickets.id });
  return row && apply(tx, row.id, undefined, { type: "OpenTicket", ...opening });
}

/** Gives nothing when there is no such ticket. */
export async function submitCommand(db: Db, id: number, command: Command): Promise<Change | undefined> {
  return db.transaction(async (tx) => {
    await lockTicket(tx, id);
    return apply(tx, id, await loadTicket(tx, id), command);
  });
}

export async function lockTicket(tx: Db, id: number): Promise<Status | undefined> {
  const [row] = await tx
    .select({ status: tickets.status })
    .from(tickets)
    .where(eq(tickets.id, id))
    .for("no key update");
  return row?.status;
}

async function apply(tx: Db, id: number, before: Ticket | undefined, command: Command): Promise<Change | undefined> {
  const now = new Date();
  const decided = decide(before, command, now);
  const recorded = decided.map((event) => ({ ...event, at: now.toISOString() }));
  const ticket = replay(recorded, before);
  if (!ticket) return undefined;

  if (decided.length > 0) {
    const first = (before?.position ?? 0) + 1;
    await tx
      .insert(events)
      .values(
        decided.map((event, i) => ({ ticketId: id, position: first + i, version: EVENT_VERSION, at: now, event })),
      );
    const due = Math.min(
      owed(ticket).length > 0 ? now.getTime() + RESEND_AFTER_MS : Infinity,
      nextDeadline(ticket) ?? Infinity,
    );
    const dueAt = Number.isFinite(due) ? new Date(due) : null;
    await tx
      .update(tickets)
      .set({ status: statusOf(ticket), dueAt })
      .where(eq(tickets.id, id));
    for (const event of recorded) if (event.type === "ArticleSaved") await saveArticle(tx, id, ticket.text, event);
  }
  return { id, before, ticket, events: recorded };
}

export async function loadJournals(db: Db, ids: readonly number[]): Promise<Map<number, Recorded[]>> {
  const rows = await db
    .select()
    .from(events)
    .where(inArray(events.ticketId, [...ids]))
    .orderBy(asc(events.ticketId), asc(events.position));

  const journals = new Map<number, Recorded[]>(ids.map((id) => [id, []]));
  for (const { ticketId, version, at, event } of rows) {
    if (version > EVENT_VERSION)
      throw new SetupError("This database was written by a newer Backline. Upgrade this one.");
    journals.get(ticketId)?.push({ ...event, at: at.toISOString() });
  }
  return journals;
}

export async function loadTicket(db: Db, id: number): Promise<Ticket | undefined> {
  return (await loadTickets(db, [id]))[0]?.ticket;
}

export async function loadTickets(db: Db, ids: readonly number[]): Promise<{ id: number; ticket: Ticket }[]> {
  return [...(await loadJournals(db, ids))].flatMap(([id, journal]) => {
    const ticket = replay(journal);
    return ticket ? [{ id, ticket }] : [];
  });
}

/** Those at work or waiting on a person, oldest first. */
export async function openTicketIds(db: Db, lane: string): Promise<number[]> {
  const rows = await db
    .select({ id: tickets.id })
    .from(tickets)
    .where(and(eq(tickets.lane, lane), isNull(tickets.shadowOf), inArray(tickets.status, ["working", "escalated"])))
    .orderBy(asc(tickets.id));
  return rows.map(({ id }) => id);
}

export async function ticketInThread(db: Db, { channel, ts }: SlackThread): Promise<number | undefined> {
  const [row] = await db
    .select({ id: tickets.id })
    .from(tickets)
    .where(and(eq(tickets.slackChannel, channel), eq(tickets.slackTs, ts)));
  return row?.id;
}

/** Takes a batch of tickets with overdue work or a deadline that has passed, and puts off the next look at them. */
export async function takeDueTickets(db: Db, lane: string): Promise<number[]> {
  const now = new Date();
  const due = db
    .select({ id: tickets.id })
    .from(tickets)
    .where(and(eq(tickets.lane, lane), lte(tickets.dueAt, now)))
    .orderBy(asc(tickets.dueAt))
    .limit(SWEEP_BATCH)
    .for("no key update", { skipLocked: true });
  const rows = await db
    .update(tickets)
    .set({ dueAt: new Date(now.getTime() + RESEND_AFTER_MS) })
    .where(inArray(tickets.id, due))
    .returning({ id: tickets.id });
  return rows.map(({ id }) => id);
}
