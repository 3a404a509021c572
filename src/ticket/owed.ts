import { isOwed } from "./actions/index.ts";
import { deliveriesOwed } from "./delivery/index.ts";
import { isHelpdeskWorkOwed } from "./helpdesk/index.ts";
import { runnable } from "./runs/index.ts";
import type { Ticket } from "./state.ts";

export type Effect =
  /** `resumedAfter` is the attempt that last parked the run. It gives the next job a new id, so the queue does not drop it. */
  | { type: "run"; runId: string; agent: string; resumedAfter: number }
  | { type: "remedy"; escalationId: string }
  | { type: "delivery"; key: string; edition: number }
  | { type: "helpdesk"; notes: number };

/** What must still happen outside the core. An effect is owed until its result is in the journal, so no outbox is needed. */
export function owed(ticket: Ticket): Effect[] {
  return [
    ...deliveriesOwed(ticket).map(({ key, edition }): Effect => ({ type: "delivery", key, edition })),
    ...(isHelpdeskWorkOwed(ticket) ? [{ type: "helpdesk", notes: ticket.notes.length } as const] : []),
    ...ticket.remedies
      .filter((remedy) => isOwed(ticket, remedy))
      .map(({ escalationId }): Effect => ({ type: "remedy", escalationId })),
    ...runnable(ticket).map(({ id, agent, attempt, claims }): Effect => {
      return { type: "run", runId: id, agent, resumedAfter: attempt - claims };
    }),
  ];
}
