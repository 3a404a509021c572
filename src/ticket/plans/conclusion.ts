import { isSameData } from "../../common/same-data.ts";
import { isProposal } from "../actions/index.ts";
import type { Changes } from "../changes.ts";
import {
  delegationDenied,
  disagreement,
  type Escalation,
  isSameEscalation,
  limitReached,
  longThread,
  type NewEscalation,
  rulesOf,
} from "../escalations/index.ts";
import { conflictsOf } from "../facts/index.ts";
import { CHANGED } from "../intake/index.ts";
import { currentRuns, isOnHold, openEscalations } from "../lookups.ts";
import { statusOf, type Ticket } from "../state.ts";
import { doubts } from "./doubts.ts";
import { approvalNeeded } from "./proposals.ts";

/** A reason to start no more work. */
export function blocker(ticket: Ticket): NewEscalation | undefined {
  if (ticket.threadLimit) return longThread(ticket.threadLimit);
  for (const { outcome } of currentRuns(ticket)) {
    if (outcome?.kind === "over_budget") return limitReached(outcome.limit, ticket.limits);
  }

  const [conflict] = conflictsOf(ticket);
  if (conflict) return disagreement(conflict);
  return ticket.denied ? delegationDenied(ticket, ticket.denied.reason) : undefined;
}

/** Once no work is left, asks for whatever is needed from people, or else marks the ticket answered. */
export function conclude(changes: Changes, blocked: NewEscalation | undefined): void {
  const { ticket } = changes;
  if (blocked?.kind === "conflict") changes.withdrawEscalations(({ kind }) => kind === "approval", blocked.reason);
  const approval = blocked ? undefined : approvalNeeded(ticket);
  const isRenewed = settleHolds(changes, approval);
  if (approval && !isRenewed) {
    changes.withdrawEscalations((open) => rulesOf(open).endsWithNewProposal, "There is a new proposal.");
    changes.escalate(approval);
  }

  // An escalation that still holds is left alone, so that a reply in the thread does not notify people twice.
  const needed = blocked ?? doubts(ticket);
  const stillHolds = (open: Escalation): boolean => needed !== undefined && isSameEscalation(open, needed);
  changes.withdrawEscalations((open) => rulesOf(open).followsFindings && !stillHolds(open), "It no longer applies.");
  if (needed && !openEscalations(changes.ticket).some(stillHolds)) changes.escalate(needed);
  if (statusOf(changes.ticket) === "answered") changes.add({ type: "TicketAnswered" });
}

/** An approval on hold stands if a person proposed it, or it is still what is needed. True in that last case. */
function settleHolds(changes: Changes, needed: NewEscalation | undefined): boolean {
  const held = changes.ticket.escalations.filter(isProposal).filter((one) => isOnHold(changes.ticket, one));
  const wanted = needed?.kind === "approval" ? needed : undefined;
  const same = held.find(({ actions, proposedBy }) => !proposedBy && isSameData(actions, wanted?.actions));
  for (const approval of held) {
    const { facts, runIds } = (approval === same && wanted) || approval;
    const escalationId = approval.id;
    if (approval === same || approval.proposedBy) changes.add({ type: "ApprovalRenewed", escalationId, facts, runIds });
    else changes.add({ type: "EscalationWithdrawn", escalationId, reason: CHANGED });
  }
  return same !== undefined;
}
