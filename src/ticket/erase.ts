import { withdrawUnstartedRemedies } from "./actions/index.ts";
import type { ModelCall } from "./budget/index.ts";
import { Changes } from "./changes.ts";
import { rulesOf } from "./escalations/index.ts";
import type { Recorded } from "./events.ts";
import { ERASURE_REASON, withoutWords } from "./privacy/index.ts";
import { isClosed, statusOf, type Ticket } from "./state.ts";
import { firstPassOf } from "./views/index.ts";

/** The journal that takes an erased ticket's place, to be stored from the position after its last. */
export function tombstoneOf(
  ticket: Ticket,
  journal: readonly Recorded[],
  calls: readonly ModelCall[],
  now: Date,
): Recorded[] {
  const at = now.toISOString();
  const stopped = stop(ticket, now);
  const history = withoutWords(ticket, [...journal, ...stopped.events.map((event) => ({ ...event, at }))]);
  const edition = Math.max(...Object.values(stopped.ticket.editions)) + 1;
  return [...history, { type: "TicketErased", edition, firstPass: firstPassOf(journal, calls), at }];
}

/** A remedy that has started goes on, and one that needs a person still asks for one. */
function stop(ticket: Ticket, now: Date): Changes {
  const changes = new Changes(ticket, now);
  if (!isClosed(ticket) && statusOf(ticket) !== "answered")
    changes.add({ type: "TicketCancelled", reason: ERASURE_REASON });
  changes.withdrawEscalations((escalation) => !rulesOf(escalation).isUnsettled, ERASURE_REASON);
  withdrawUnstartedRemedies(changes);
  return changes;
}
