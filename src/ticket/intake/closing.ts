import { withdrawUnstartedRemedies } from "../actions/index.ts";
import type { Changes } from "../changes.ts";
import { rulesOf } from "../escalations/index.ts";
import type { Event } from "../events.ts";
import { isUnfinished } from "../lookups.ts";
import { isClosed } from "../state.ts";
import { revive } from "./no-request.ts";

export function cancelTicket(changes: Changes, reason: string): void {
  if (changes.ticket.cancellation === null) closeTicket(changes, { type: "TicketCancelled", reason }, reason);
}

export function takeOver(changes: Changes, by: string): void {
  revive(changes);
  if (!isClosed(changes.ticket))
    closeTicket(changes, { type: "TicketTakenOver", by }, "A person took the ticket over.");
}

/** Ends Backline's part. The findings so far stay on record. */
export function closeTicket(changes: Changes, ending: Event, reason: string): void {
  changes.add(ending);
  // A reply that is being read may call on Backline, or bear on a later proposal.
  changes.withdrawRuns(
    (run) => isUnfinished(run) && (run.kind !== "read" || ending.type === "TicketCancelled"),
    reason,
  );
  const resolved = ending.type === "TicketResolved";
  changes.withdrawEscalations((escalation) => resolved || !rulesOf(escalation).survivesClosing, reason);
  withdrawUnstartedRemedies(changes);
}
