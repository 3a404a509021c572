import type { Person } from "../escalations/index.ts";
import type { SlackThread } from "../intake/index.ts";
import { escalationsOfKind } from "../lookups.ts";
import type { Ticket } from "../state.ts";
import { isSameAction } from "./action.ts";
import { actionsUnder, hasStarted, remedyOf, type TrackedAction } from "./approvals.ts";
import type { Remedy } from "./fold.ts";

/** An action that an approver has decided on, and what became of it. */
export interface PastDecision extends TrackedAction {
  by: Person;
  at: string;
  /** Why it was rejected. */
  reason: string | undefined;
  /** It has been sent, or a person has been told to do it. */
  isCommitted: boolean;
}

/** The same, on another ticket of the account. */
export interface PastAction extends PastDecision {
  ticketId: number;
  thread: SlackThread | null;
}

/** What approvers have decided for that account on this ticket, oldest first. */
export function decisionsOn(ticket: Ticket, customerId: string, exceptApproval?: string): PastDecision[] {
  return escalationsOfKind(ticket, "approval").flatMap((approval) => {
    const { id, decided } = approval;
    if (!decided || approval.customerId !== customerId || id === exceptApproval) return [];
    const { by, at, decision } = decided;
    const remedy = remedyOf(ticket, id);
    const isCommitted = remedy !== undefined && (remedy.ending === "by_hand" || hasStarted(remedy));
    const reason = "reason" in decision ? decision.reason : undefined;
    return actionsUnder(ticket, approval).map((tracked) => ({ ...tracked, by, at, reason, isCommitted }));
  });
}

/** Another ticket that has left one of these actions with a person. The records may not show that for days. */
export function leftByAnother({ steps }: Remedy, history: readonly PastAction[]): PastAction | undefined {
  return history.find(
    ({ action, status, byHand }) =>
      (byHand || status === "unknown") && steps.some((step) => isSameAction(step.action, action)),
  );
}
