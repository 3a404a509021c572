import { decisionsOn } from "../../../src/ticket/actions/index.ts";
import { usageOf } from "../../../src/ticket/budget/index.ts";
import { holdOnAccount } from "../../../src/ticket/escalations/index.ts";
import type { Recorded } from "../../../src/ticket/events.ts";
import { replay } from "../../../src/ticket/evolve.ts";
import { type SlackThread, threadOf } from "../../../src/ticket/intake/index.ts";
import type { Ticket } from "../../../src/ticket/state.ts";
import type { Send } from "../network.ts";
import type { World } from "../world.ts";
import { incidentTables } from "./incident-store.ts";
import { spendTables } from "./spend-store.ts";

export interface Row {
  id: number;
  ticket: Ticket;
  journal: Recorded[];
  hasWork: boolean;
  dueAt: number;
  calls: number;
  microUsd: number;
}

interface Entry {
  at: string;
  events: string[];
  hasWork: boolean;
  owes: boolean;
  dueAt: string | null;
}

export type Store = ReturnType<typeof createStore>;

/** Postgres. Each query is named for the statement or the function in src/store whose SQL it stands in for. */
export function createStore(world: World, onDue: (at: number) => void) {
  const rows = new Map<number, Row>();
  const byThread = new Map<string, number>();
  const deletedPosts = new Set<string>();
  const ticketsAsking = new Map<string, Set<number>>();
  const holds = new Map<string, { ticketId: number; escalationId: string }>();
  const ticketOf = (id: number) => rows.get(id)?.ticket as Ticket;

  function setDue(row: Row, at: number) {
    row.dueAt = at;
    if (Number.isFinite(at)) onDue(at);
  }

  function write(row: Row, { at, events, hasWork, owes, dueAt }: Entry) {
    const recorded: Recorded[] = events.map((event) => Object.assign(JSON.parse(event), { at }));
    row.journal.push(...recorded);
    Object.assign(row, { ticket: replay(recorded, row.ticket), hasWork });
    setDue(row, Math.min(dueAt ? Date.parse(dueAt) : Infinity, owes ? row.dueAt : Infinity));
    for (const event of events) world.trace(`BL-${row.id} ${event}`);
    for (const event of recorded) {
      if (event.type === "EscalationOpened") world.count(`escalations: ${event.cause}`);
      if (event.type === "RemedyEnded") world.count(`remedies: ${event.ending}`);
      if (event.type === "EscalationOpened" && event.kind === "approval" && event.customerId)
        ticketsAsking.set(event.customerId, (ticketsAsking.get(event.customerId) ?? new Set()).add(row.id));
    }
  }

  const incidents = incidentTables(world, onDue);
  const queries = {
    ...spendTables(rows),
    ...incidents.queries,
    insert_ticket(entry: Entry & SlackThread) {
      if (byThread.has(entry.ts) || deletedPosts.has(entry.ts)) return [];
      const row = { id: rows.size + 1, journal: [], dueAt: Infinity, calls: 0, microUsd: 0 } as unknown as Row;
      rows.set(row.id, row);
      byThread.set(entry.ts, row.id);
      write(row, entry);
      return [{ id: row.id }];
    },
    append_events(entry: Entry & { ticketId: number; after: number }) {
      const row = rows.get(entry.ticketId);
      if (row?.ticket.position !== entry.after) return undefined;
      write(row, entry);
      return {};
    },
    loadTicket: (id: number, known?: Ticket) => (known?.position === ticketOf(id)?.position ? known : ticketOf(id)),
    loadTickets: (ids: number[]) => ids.map((id) => ({ id, ticket: ticketOf(id) })),
    ticketInThread: ({ ts }: SlackThread) => byThread.get(ts),
    ticketsWithMessage: () => [],
    noteDeletion: ({ ts }: SlackThread) => void deletedPosts.add(ts),
    wasDeleted: ({ ts }: SlackThread) => deletedPosts.has(ts),
    takeDueTickets(_lane: string, resendAfterMs: number) {
      const due = [...rows.values()].filter(({ dueAt }) => dueAt <= Date.now());
      for (const row of due) setDue(row, Date.now() + resendAfterMs);
      return due.map(({ id }) => id);
    },
    holdAccount(wanted: { customerId: string; ticketId: number; escalationId: string }) {
      const { ticketId, escalationId } = holds.get(wanted.customerId) ?? wanted;
      const isOwn = ticketId === wanted.ticketId && escalationId === wanted.escalationId;
      const because = !isOwn && holdOnAccount(ticketOf(ticketId), escalationId);
      if (because) return { ticketId, because };
      holds.set(wanted.customerId, wanted);
      return undefined;
    },
    accountHistory: (customerId = "", exceptTicket: number) =>
      [...(ticketsAsking.get(customerId) ?? [])]
        .filter((id) => id !== exceptTicket)
        .flatMap((ticketId) => {
          const ticket = ticketOf(ticketId);
          return decisionsOn(ticket, customerId).map((one) => ({ ...one, ticketId, thread: threadOf(ticket) }));
        }),
  };

  function siteOf(name: string, input: unknown) {
    if (name !== "append_events" && name !== "insert_ticket") return "database";
    return /^\{"type":"(RemedyClaimed|ActionStarted|ActionEnded)/.test((input as Entry).events[0])
      ? "remedy"
      : "journal";
  }

  return {
    rows,
    incidents: incidents.all,
    owedIncidents: incidents.owed,
    rowIn: (ts: string) => rows.get(byThread.get(ts) ?? 0),
    hasDueTickets() {
      const now = Date.now();
      for (const { dueAt } of rows.values()) if (dueAt <= now) return true;
      return false;
    },

    /** What one process is given as its `Db`. */
    connect(send: Send) {
      const remote = Object.entries<(...given: never[]) => unknown>(queries).map(([name, query]) => [
        name,
        (...given: never[]) => send(siteOf(name, given[0]), () => query(...given)),
      ]);
      return {
        ...Object.fromEntries(remote),
        // The whole transaction runs at the server, where nothing can come between its steps.
        changingIncidents: (change: (tx: object) => Promise<unknown>) => send("database", () => change(queries)),
        loadUsage: () => usageOf([]),
        noteAccounts() {},
        noteOwnMessages() {},
      };
    },
  };
}
