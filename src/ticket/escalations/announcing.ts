import { remedyOf } from "../actions/index.ts";
import type { Changes } from "../changes.ts";
import { findEscalation } from "../lookups.ts";
import { isClosed } from "../state.ts";

/** Tells whoever asked, once: when a decision is made, or for an approval when its actions have been carried out. */
export function announceOutcomes(changes: Changes): void {
  for (const event of [...changes.events]) {
    const escalation = "escalationId" in event ? findEscalation(changes.ticket, event.escalationId) : undefined;
    if (!escalation?.decided || escalation.announcedTo.length > 0) continue;

    const { id: escalationId, decided } = escalation;
    const remedy = remedyOf(changes.ticket, escalationId);
    // An action that did not succeed opens a handover, which has its own alert.
    const isDone = event.type === "RemedyEnded" && remedy?.steps.every(({ result }) => result?.status === "succeeded");
    const isStopped = event.type === "RemedyEnded" && event.ending === "withdrawn" && isClosed(changes.ticket);
    if (!isDone && !isStopped && !(event.type === "EscalationDecided" && !remedy)) continue;

    const asked = [changes.ticket.author, "proposedBy" in escalation ? escalation.proposedBy?.id : undefined];
    // An approver believes that it will be done, so they are the one to tell when it will not be.
    const to = isStopped
      ? [decided.by.id]
      : [...new Set(asked)].flatMap((id) => (id && (isDone || id !== decided.by.id) ? [id] : []));
    if (to.length > 0 && !changes.ticket.erased) changes.add({ type: "OutcomeAnnounced", escalationId, to });
  }
}
