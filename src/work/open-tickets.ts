import { setImmediate } from "node:timers/promises";
import type { Db } from "../store/database.ts";
import { loadTickets } from "../store/journal.ts";
import { openTickets } from "../store/ticket-index.ts";
import type { Ticket } from "../ticket/state.ts";

const PAGE = 200;

/** Every open ticket, oldest first. Each is read from the journal only when it has changed since the last call. */
export function openTicketsReader(db: Db, lane: string): () => Promise<{ id: number; ticket: Ticket }[]> {
  let known = new Map<number, Ticket>();

  return async () => {
    const rows = await openTickets(db, lane);
    const current = new Map(known);
    const changed = rows.filter(({ id, position }) => current.get(id)?.position !== position).map(({ id }) => id);
    for (let start = 0; start < changed.length; start += PAGE) {
      for (const { id, ticket } of await loadTickets(db, changed.slice(start, start + PAGE))) current.set(id, ticket);
      // Queries to the embedded database never yield, and Slack's events must still be answered meanwhile.
      await setImmediate();
    }

    const open = rows.flatMap(({ id }) => {
      const ticket = current.get(id);
      return ticket ? [{ id, ticket }] : [];
    });
    known = new Map(open.map(({ id, ticket }) => [id, ticket]));
    return open;
  };
}
