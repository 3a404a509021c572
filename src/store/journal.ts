import { and, asc, eq, gt, inArray, sql } from "drizzle-orm";
import { SetupError } from "../common/errors.ts";
import type { Command, OpenTicket } from "../ticket/commands.ts";
import { nextDeadline } from "../ticket/deadlines.ts";
import { decide } from "../ticket/decide.ts";
import type { Decided, Opening, Recorded } from "../ticket/events.ts";
import { replay } from "../ticket/evolve.ts";
import { shadowedId, threadOf } from "../ticket/intake/index.ts";
import { isActive } from "../ticket/lookups.ts";
import { owed } from "../ticket/owed.ts";
import { statusOf, type Ticket } from "../ticket/state.ts";
import { EVENT_VERSION, readEvents } from "../ticket/upcast/index.ts";
import { saveArticle } from "./articles.ts";
import { batched, IS_LOCKED, LOCK_TICKETS } from "./batch.ts";
import type { Db } from "./database.ts";
import { keyOf, noteHelpdeskTicket } from "./helpdesk.ts";
import { events } from "./schema.ts";
import { statement } from "./statement.ts";
import { noteAccounts, noteOwnMessages, RESEND_AFTER_MS } from "./ticket-index.ts";

export interface Change {
  id: number;
  before: Ticket | undefined;
  ticket: Ticket;
  /** Empty when the command was refused. */
  events: Recorded[];
}

type NewTicket = Omit<OpenTicket, "type">;

/** What a decision writes: its events, and the columns that the sweeper and the lists go by. */
interface Entry {
  at: string;
  events: string[];
  position: number;
  status: string;
  hasWork: boolean;
  owes: boolean;
  dueAt: string | null;
}

function entryFor(ticket: Ticket, decided: readonly Decided[], now: Date, resendAfterMs: number): Entry {
  const owes = owed(ticket).length > 0;
  const due = Math.min(owes ? now.getTime() + resendAfterMs : Infinity, nextDeadline(ticket) ?? Infinity);
  return {
    at: now.toISOString(),
    events: decided.map((event) => JSON.stringify(event)),
    position: ticket.position,
    status: statusOf(ticket),
    hasWork: ticket.runs.some(isActive),
    owes,
    dueAt: Number.isFinite(due) ? new Date(due).toISOString() : null,
  };
}

function recordedAt(decided: readonly Decided[], now: Date): Recorded[] {
  const at = now.toISOString();
  return decided.map((event) => ({ ...event, at }));
}

const VERSION = sql.raw(String(EVENT_VERSION));

// The unique key decides. Looking first only saves a ticket number.
const insertTicket = statement<
  Entry & { lane: string; shadowOf: number | null } & Record<
      "name" | "channel" | "ts" | "helpdeskId" | "follows",
      string | null
    >,
  { id: number }
>(
  "insert_ticket",
  (value) => sql`
    with ticket as (
      insert into tickets (id, name, lane, slack_channel, slack_ts, helpdesk_id, follows, shadow_of, opened_at, status,
        has_work, position, due_at)
      select coalesce(-${value("shadowOf")}::int, nextval('tickets_id_seq')), ${value("name")}, ${value("lane")},
        ${value("channel")}, ${value("ts")}, ${value("helpdeskId")}, ${value("follows")}, ${value("shadowOf")}::int,
        ${value("at")}::timestamptz, ${value("status")},
        ${value("hasWork")}::boolean, ${value("position")}::int, ${value("dueAt")}::timestamptz
      where not exists (select from tickets where slack_channel = ${value("channel")} and slack_ts = ${value("ts")})
        and not exists (select from tickets where follows = ${value("follows")})
        and not exists (select from deleted_posts where channel = ${value("channel")} and ts = ${value("ts")})
      on conflict do nothing
      returning id
    ), written as (
      insert into events (ticket_id, position, version, at, event)
      select id, n, ${VERSION}, ${value("at")}::timestamptz, event::json
      from ticket, unnest(${value("events")}::text[]) with ordinality as new (event, n)
    )
    select id from ticket`,
);

// Leaving due_at alone while work is owed lets Postgres update the row without touching its indexes.
const appendEvents = batched<Entry & { ticketId: number; after: number }, object>(
  "append_events",
  {
    ticketId: "int",
    after: "int",
    at: "timestamptz",
    events: "text[]",
    position: "int",
    status: "text",
    hasWork: "boolean",
    owes: "boolean",
    dueAt: "timestamptz",
  },
  sql`${LOCK_TICKETS},
    moved as (
      update tickets set position = input.position, status = input.status, has_work = "hasWork",
        due_at = least("dueAt", case when owes then due_at end)
      from input where ${IS_LOCKED} and id = "ticketId" and tickets.position = after
      returning input.*
    ), written as (
      insert into events (ticket_id, position, version, at, event)
      select "ticketId", after + place, ${VERSION}, at, event::json
      from moved, unnest(events) with ordinality as new (event, place)
    )
    select n from moved`,
);

/** The ticket, and then its shadow if it is given one. Empty when that Slack message or its helpdesk ticket has one already. */
export async function openTicket(
  db: Db,
  lane: string,
  opening: NewTicket,
  shadow?: Partial<Opening>,
  resendAfterMs: number = RESEND_AFTER_MS,
): Promise<Change[]> {
  const [live] = await openOne(db, lane, opening, resendAfterMs);
  if (!live) return [];
  // No transaction, as Slack's acknowledgement waits on each round trip. A crash here loses only a comparison.
  if (!shadow) return [live];
  const source = { kind: "shadow", of: live.id } as const;
  const silent = { ...opening, ...shadow, source, destinations: [], mayAct: false };
  return [live, ...(await openOne(db, lane, silent, resendAfterMs))];
}

async function openOne(db: Db, lane: string, opening: NewTicket, resendAfterMs: number): Promise<Change[]> {
  const now = new Date();
  const decided = decide(undefined, { type: "OpenTicket", ...opening }, now);
  const recorded = recordedAt(decided, now);
  const ticket = replay(recorded);
  if (!ticket) throw new Error("Opening a ticket gave no events.");

  const { channel = null, ts = null } = threadOf(opening) ?? {};
  const place = { lane, name: opening.name, shadowOf: shadowedId(opening), channel, ts };
  const { helpdesk } = opening;
  const link = {
    helpdeskId: (place.shadowOf === null && helpdesk?.id) || null,
    follows: helpdesk && channel ? keyOf(helpdesk) : null,
  };
  const rows = await insertTicket(db, { ...entryFor(ticket, decided, now, resendAfterMs), ...place, ...link });
  return rows.map(({ id }) => ({ id, before: undefined, ticket, events: recorded }));
}

/**
 * Decides on the state that this process last knew, and appends only if the journal is still there. If another process
 * has written since, it catches up and decides again. Gives nothing when there is no such ticket.
 */
export async function submitCommand(
  db: Db,
  id: number,
  command: Command,
  known?: Ticket,
  resendAfterMs: number = RESEND_AFTER_MS,
): Promise<Change | undefined> {
  let before = known ?? (await loadTicket(db, id));
  for (let justRead = !known; before; justRead = true) {
    const now = new Date();
    const decided = decide(before, command, now);
    const recorded = recordedAt(decided, now);
    const change = { id, before, ticket: replay(recorded, before) ?? before, events: recorded };
    // A refusal counts only if it was given on the latest state.
    if (
      decided.length === 0 ? justRead : await commit(db, change, entryFor(change.ticket, decided, now, resendAfterMs))
    )
      return change;

    const latest = await loadTicket(db, id, before);
    if (latest === before && decided.length > 0) throw new Error("A ticket's row and its journal disagree.");
    before = latest;
  }
  return undefined;
}

async function commit(db: Db, { id, ticket, events: recorded }: Change, entry: Entry): Promise<boolean> {
  const append = async (on: Db): Promise<boolean> =>
    (await appendEvents.together(on, { ...entry, ticketId: id, after: entry.position - entry.events.length })) !==
    undefined;
  await noteAccounts(db, id, recorded);
  await noteOwnMessages(db, id, ticket, recorded);
  await noteHelpdeskTicket(db, id, ticket, recorded);
  const article = recorded.find((event) => event.type === "ArticleSaved");
  if (!article) return append(db);

  return db.transaction(async (tx) => {
    const appended = await append(tx);
    if (appended) await saveArticle(tx, id, ticket.text, article);
    return appended;
  });
}

type Row = typeof events.$inferSelect;

function read(rows: readonly Row[], from?: Ticket): Recorded[] {
  if (rows.some(({ version }) => version > EVENT_VERSION))
    throw new SetupError("This database was written by a newer Backline. Upgrade this one.");
  return readEvents(
    rows.map(({ version, at, event }) => ({ version, at: at.toISOString(), event })),
    from,
  );
}

export async function loadJournals(db: Db, ids: readonly number[]): Promise<Map<number, Recorded[]>> {
  const rows = await db
    .select()
    .from(events)
    .where(inArray(events.ticketId, [...ids]))
    .orderBy(asc(events.ticketId), asc(events.position));

  const byTicket = new Map<number, Row[]>(ids.map((id) => [id, []]));
  for (const row of rows) byTicket.get(row.ticketId)?.push(row);
  return new Map([...byTicket].map(([id, own]) => [id, read(own)]));
}

/** Given an earlier state, it reads only what has happened since. */
export async function loadTicket(db: Db, id: number, known?: Ticket): Promise<Ticket | undefined> {
  const rows = await db
    .select()
    .from(events)
    .where(and(eq(events.ticketId, id), gt(events.position, known?.position ?? 0)))
    .orderBy(asc(events.position));
  return replay(read(rows, known), known);
}

export async function loadTickets(db: Db, ids: readonly number[]): Promise<{ id: number; ticket: Ticket }[]> {
  return [...(await loadJournals(db, ids))].flatMap(([id, journal]) => {
    const ticket = replay(journal);
    return ticket ? [{ id, ticket }] : [];
  });
}
