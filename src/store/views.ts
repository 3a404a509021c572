import { desc, eq, or } from "drizzle-orm";
import type { Recorded } from "../ticket/events.ts";
import { replay } from "../ticket/evolve.ts";
import { refOf, type TicketView, viewOf } from "../ticket/views/index.ts";
import type { Db } from "./database.ts";
import { loadJournals } from "./journal.ts";
import { tickets } from "./schema.ts";
import { loadCalls } from "./spend.ts";
import { type TicketQuery, ticketsMatching } from "./ticket-search.ts";

const PAGE = 200;

export interface TicketRecord {
  view: TicketView;
  events: Recorded[];
}

export async function loadRecords(db: Db, ids: readonly number[]): Promise<TicketRecord[]> {
  const journals = await loadJournals(db, ids);
  const calls = await loadCalls(db, ids);
  return [...journals].flatMap(([id, events]) => {
    const ticket = replay(events);
    return ticket ? [{ view: viewOf(refOf(id), ticket, calls.get(id) ?? []), events }] : [];
  });
}

export interface TicketPage {
  views: TicketView[];
  /** What to pass as `olderThan` for the next page. */
  next: number | null;
}

/** Newest first and without shadows, a page at a time so that a long history is never all in memory. */
export async function listTickets(
  db: Db,
  olderThan: number | null,
  query: TicketQuery = { terms: [] },
): Promise<TicketPage> {
  const ids = await ticketsMatching(db, query, { olderThan, most: PAGE });
  return { views: (await loadRecords(db, ids)).map(({ view }) => view), next: ids[PAGE - 1] ?? null };
}

/** The newest ticket that an input file or the helpdesk named `id`, else the one that Backline did. */
export async function findTicket(db: Db, id: string): Promise<TicketRecord | null> {
  const bare = id.replace(/^#/, "");
  const [named] = await db
    .select({ id: tickets.id })
    .from(tickets)
    .where(or(eq(tickets.name, id), eq(tickets.helpdeskId, bare), eq(tickets.helpdeskNumber, bare)))
    .orderBy(desc(tickets.id))
    .limit(1);
  const [, digits, shadow] = /^BL-(\d{1,9})(-shadow)?$/i.exec(id) ?? [];
  const number = named?.id ?? (digits === undefined ? undefined : Number(digits) * (shadow ? -1 : 1));
  return number === undefined ? null : ((await loadRecords(db, [number]))[0] ?? null);
}
