import { and, asc, eq, gt, inArray, type SQL, sql } from "drizzle-orm";
import { SetupError } from "../common/errors.ts";
import type { Command, OpenTicket } from "../ticket/commands.ts";
import { nextDeadline } from "../ticket/deadlines.ts";
import { decide } from "../ticket/decide.ts";
import type { Decided, Opening, Recorded } from "../ticket/events.ts";
import { replay } from "../ticket/evolve.ts";
import { threadOf } from "../ticket/intake/index.ts";
import { isActive } from "../ticket/lookups.ts";
import { owed } from "../ticket/owed.ts";
import { statusOf, type Ticket } from "../ticket/state.ts";
import { EVENT_VERSION, readEvents } from "../ticket/upcast/index.ts";
import { saveArticle } from "./articles.ts";
import { type Batched, batched, IS_LOCKED, LOCK_TICKETS } from "./batch.ts";
import type { Db } from "./database.ts";
import { removeReplies } from "./deleted-reply.ts";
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

/** A shadow names its live ticket, whose number is not known until it is stored. In anyone's words, these quotes are escaped. */
const SHADOW_OF = '"source":{"kind":"shadow","of":';

// The unique key decides. Looking first only saves a ticket number. The shadow is in the same statement, so a crash leaves
// both or neither, and Slack's acknowledgement waits on one round trip.
const insertTicket = statement<
  Entry & { lane: string; shadow: string; shadowEvents: string[] } & Record<
      "name" | "channel" | "ts" | "helpdeskId" | "follows",
      string | null
    >,
  { id: number }
>(
  "insert_ticket",
  (value) => sql`
    with ticket as (
      insert into tickets (id, name, lane, slack_channel, slack_ts, helpdesk_id, follows, opened_at, status, has_work,
        position, due_at)
      select nextval('tickets_id_seq'), ${value("name")}, ${value("lane")},
        ${value("channel")}, ${value("ts")}, ${value("helpdeskId")}, ${value("follows")},
        ${value("at")}::timestamptz, ${value("status")},
        ${value("hasWork")}::boolean, ${value("position")}::int, ${value("dueAt")}::timestamptz
      where not exists (select from tickets where slack_channel = ${value("channel")} and slack_ts = ${value("ts")})
        and not exists (select from tickets where follows = ${value("follows")})
        and not exists (select from deleted_posts where channel = ${value("channel")} and ts = ${value("ts")})
      on conflict do nothing
      returning id, name, lane, opened_at
    ), shadow as (
      insert into tickets (id, name, lane, shadow_of, opened_at, status, has_work, position, due_at)
      select -id, name, lane, id, opened_at, status, "hasWork", position, "dueAt"
      from ticket, json_to_record(${value("shadow")}::text::json)
        as entry (status text, "hasWork" boolean, position int, "dueAt" timestamptz)
      where status is not null
      returning id
    ), written as (
      insert into events (ticket_id, position, version, at, event)
      select id, n, ${VERSION}, ${value("at")}::timestamptz, event::json
      from ticket, unnest(${value("events")}::text[]) with ordinality as new (event, n)
      union all
      select id, n, ${VERSION}, ${value("at")}::timestamptz,
        replace(event, ${sql.raw(`'${SHADOW_OF}0}', '${SHADOW_OF}'`)} || (-id)::text || '}')::json
      from shadow, unnest(${value("shadowEvents")}::text[]) with ordinality as new (event, n)
    )
    select id from ticket`,
);

type Append = Entry & { ticketId: number; after: number };

/** `locking` gives a table `ticket` of the rows that may be moved. */
function appending(name: string, locking: SQL): Batched<Append, object> {
  // Leaving due_at alone while work is owed lets Postgres update the row without touching its indexes.
  return batched<Append, object>(
    name,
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
    sql`${locking},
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
}

const appendEvents = appending("append_events", LOCK_TICKETS);

const appendToAllOrNone = appending(
  "append_to_all",
  sql`
    locked as materialized (
      select id, position from tickets where id = any(array(select "ticketId" from input)) order by id for no key update
    ), ticket as (
      select id from locked where not exists (select from locked join input on id = "ticketId" where locked.position <> after)
    )`,
);

function appendOf(ticketId: number, entry: Entry): Append {
  return { ...entry, ticketId, after: entry.position - entry.events.length };
}

/** The ticket, and then its shadow if it is given one. Empty when that Slack message or its helpdesk ticket has one already. */
export async function openTicket(
  db: Db,
  lane: string,
  opening: NewTicket,
  shadow?: Partial<Opening>,
  resendAfterMs: number = RESEND_AFTER_MS,
): Promise<Change[]> {
  const now = new Date();
  const open = (given: NewTicket): { entry: Entry; change: Omit<Change, "id"> } => {
    const decided = decide(undefined, { type: "OpenTicket", ...given }, now);
    const events = recordedAt(decided, now);
    const ticket = replay(events);
    if (!ticket) throw new Error("Opening a ticket gave no events.");
    return { entry: entryFor(ticket, decided, now, resendAfterMs), change: { before: undefined, ticket, events } };
  };
  const openShadow = (of: number): ReturnType<typeof open> =>
    open({ ...opening, ...shadow, source: { kind: "shadow", of }, destinations: [], mayAct: false });

  const live = open(opening);
  const { events: shadowEvents = [], ...shadowRow } = shadow ? openShadow(0).entry : {};
  const { channel = null, ts = null } = threadOf(opening) ?? {};
  const { name, helpdesk } = opening;
  const [row] = await insertTicket(db, {
    ...live.entry,
    ...{ lane, name, channel, ts, shadowEvents, shadow: JSON.stringify(shadowRow) },
    helpdeskId: helpdesk?.id || null,
    follows: helpdesk && channel ? keyOf(helpdesk) : null,
  });
  if (!row) return [];
  return [{ id: row.id, ...live.change }, ...(shadow ? [{ id: -row.id, ...openShadow(row.id).change }] : [])];
}

/** Gives the command to a ticket and, if that takes it, to its shadow. One statement stores both, or neither. */
export async function submitWithShadow(
  db: Db,
  id: number,
  command: Command & { type: "TreatAsTicket" },
  resendAfterMs: number,
): Promise<Change[]> {
  for (;;) {
    const now = new Date();
    const taken = (await loadTickets(db, [id, -id])).flatMap(({ id, ticket: before }) => {
      const decided = decide(before, command, now);
      const events = recordedAt(decided, now);
      const ticket = replay(events, before) ?? before;
      const append = appendOf(id, entryFor(ticket, decided, now, resendAfterMs));
      return events.length > 0 ? [{ change: { id, before, ticket, events }, append }] : [];
    });
    if (taken[0]?.change.id !== id) return [];
    const appends = taken.map(({ append }) => append);
    if ((await appendToAllOrNone.atOnce(db, appends))[0]) return taken.map(({ change }) => change);
  }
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
    if (decided.length === 0 && justRead) return change;
    const stored =
      decided.length > 0 && (await commit(db, change, entryFor(change.ticket, decided, now, resendAfterMs)));
    if (stored) return { ...change, ticket: stored };

    const latest = await loadTicket(db, id, before);
    if (latest === before && decided.length > 0) throw new Error("A ticket's row and its journal disagree.");
    before = latest;
  }
  return undefined;
}

/** Gives the ticket as it was stored, or nothing when the journal has moved on. */
async function commit(db: Db, { id, ticket, events: recorded }: Change, entry: Entry): Promise<Ticket | undefined> {
  const append = async (on: Db): Promise<Ticket | undefined> =>
    (await appendEvents.together(on, appendOf(id, entry))) && ticket;
  await noteAccounts(db, id, recorded);
  await noteOwnMessages(db, id, ticket, recorded);
  await noteHelpdeskTicket(db, id, ticket, recorded);
  const article = recorded.find((event) => event.type === "ArticleSaved");
  const deleted = recorded.filter((event) => event.type === "ReplyErased");
  if (!article && deleted.length === 0) return append(db);

  return db.transaction(async (tx) => {
    if (!(await append(tx))) return undefined;
    if (article) await saveArticle(tx, id, ticket.text, article);
    if (deleted.length === 0) return ticket;
    const journal = (await loadJournals(tx, [id])).get(id) ?? [];
    return replay(await removeReplies(tx, { id, ticket, journal }, deleted));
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
  const recorded = read(rows, known);
  // The earlier state still holds a deleted reply's words, and could write them back.
  if (known && recorded.some(({ type }) => type === "ReplyErased")) return loadTicket(db, id);
  return replay(recorded, known);
}

export async function loadTickets(db: Db, ids: readonly number[]): Promise<{ id: number; ticket: Ticket }[]> {
  return [...(await loadJournals(db, ids))].flatMap(([id, journal]) => {
    const ticket = replay(journal);
    return ticket ? [{ id, ticket }] : [];
  });
}
