import { and, asc, eq, inArray, isNull, lte } from "drizzle-orm";
import { daysBefore } from "../common/dates.ts";
import { otherThreadsOf } from "../ticket/delivery/index.ts";
import type { Recorded } from "../ticket/events.ts";
import type { SlackThread } from "../ticket/intake/index.ts";
import type { Status, Ticket } from "../ticket/state.ts";
import type { Db } from "./database.ts";
import { accountTickets, deletedPosts, ownMessages, tickets } from "./schema.ts";

/** How long owed work may sit before the sweeper sends it again, unless the writer says otherwise. */
export const RESEND_AFTER_MS = 4_000;
const SWEEP_BATCH = 200;

/** Those at work or waiting on a person, oldest first. */
export function openTickets(db: Db, lane: string): Promise<{ id: number; position: number; status: Status }[]> {
  return db
    .select({ id: tickets.id, position: tickets.position, status: tickets.status })
    .from(tickets)
    .where(and(eq(tickets.lane, lane), isNull(tickets.shadowOf), inArray(tickets.status, ["working", "escalated"])))
    .orderBy(asc(tickets.id));
}

export async function openThreads(db: Db, lane: string): Promise<SlackThread[]> {
  const rows = await db
    .select({ channel: tickets.slackChannel, ts: tickets.slackTs })
    .from(tickets)
    .where(and(eq(tickets.lane, lane), inArray(tickets.status, ["working", "escalated"])));
  return rows.flatMap(({ channel, ts }) => (channel && ts ? [{ channel, ts }] : []));
}

export async function ticketInThread(db: Db, { channel, ts }: SlackThread): Promise<number | undefined> {
  const [row] = await db
    .select({ id: tickets.id })
    .from(tickets)
    .where(and(eq(tickets.slackChannel, channel), eq(tickets.slackTs, ts)));
  return row?.id;
}

/** Takes a batch of tickets with overdue work or a deadline that has passed, and puts off the next look at them. */
export async function takeDueTickets(db: Db, lane: string, resendAfterMs: number): Promise<number[]> {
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
    .set({ dueAt: new Date(now.getTime() + resendAfterMs) })
    .where(inArray(tickets.id, due))
    .returning({ id: tickets.id });
  return rows.map(({ id }) => id);
}

/** Records the accounts that these events concern. Doing so for events that are then not stored does no harm. */
export async function noteAccounts(db: Db, ticketId: number, recorded: readonly Recorded[]): Promise<void> {
  for (const event of ticketId > 0 ? recorded : []) {
    if (event.type === "CustomerIdentified" && event.customer.status === "found")
      await db
        .insert(accountTickets)
        .values({ customerId: event.customer.customer.id, ticketId })
        .onConflictDoNothing();
    if (event.type === "EscalationOpened" && event.kind === "approval" && event.customerId) {
      const askedAt = new Date(event.at);
      await db
        .insert(accountTickets)
        .values({ customerId: event.customerId, ticketId, askedAt })
        .onConflictDoUpdate({ target: [accountTickets.customerId, accountTickets.ticketId], set: { askedAt } });
    }
  }
}

/** Keeps a post that Slack delivers after its deletion from becoming a ticket. */
export async function noteDeletion(db: Db, thread: SlackThread): Promise<void> {
  const at = new Date();
  await db.delete(deletedPosts).where(lte(deletedPosts.at, daysBefore(at, 1)));
  await db
    .insert(deletedPosts)
    .values({ ...thread, at })
    .onConflictDoNothing();
}

export async function wasDeleted(db: Db, { channel, ts }: SlackThread): Promise<boolean> {
  const rows = await db
    .select()
    .from(deletedPosts)
    .where(and(eq(deletedPosts.channel, channel), eq(deletedPosts.ts, ts)));
  return rows.length > 0;
}

export async function noteOwnMessages(
  db: Db,
  ticketId: number,
  ticket: Ticket,
  recorded: readonly Recorded[],
): Promise<void> {
  for (const event of recorded) {
    const isOwn = event.type === "PostShown" && otherThreadsOf(ticket).some(({ ts }) => ts === event.ts);
    const ts = isOwn ? event.ts : event.type === "CardRepeated" && event.thread.ts;
    if (ts) await db.insert(ownMessages).values({ ts, ticketId }).onConflictDoNothing();
  }
}

/** The tickets that have a top-level message with that ts, in whatever channel. */
export async function ticketsWithMessage(db: Db, ts: string): Promise<number[]> {
  return (await db.select().from(ownMessages).where(eq(ownMessages.ts, ts))).map(({ ticketId }) => ticketId);
}
