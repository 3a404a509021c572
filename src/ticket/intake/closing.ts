import { withdrawUnstartedRemedies } from "../actions/index.ts";
import type { Changes } from "../changes.ts";
import { rulesOf } from "../escalations/index.ts";
import type { Event } from "../events.ts";
import { isUnfinished } from "../lookups.ts";

export function cancelTicket(changes: Changes, reason: string): void {
  if (changes.ticket.cancellation === null) closeTicket(changes, { type: "TicketCancelled", reason }, reason);
}

/** Ends Backline's part. The findings so far stay on record. */
export function closeTicket(changes: Changes, ending: Event, reason: string): void {
  changes.add(ending);
  changes.withdrawRuns(isUnfinished, reason);
  const resolved = ending.type === "TicketResolved";
  changes.withdrawEscalations((escalation) => resolved || !rulesOf(escalation).survivesClosing, reason);
  withdrawUnstartedRemedies(changes);
}
