import {
  type Action,
  type ActionStatus,
  actionsIn,
  actionsUnder,
  describeAction,
  type TrackedAction,
} from "../actions/index.ts";
import { escalationsOfKind } from "../lookups.ts";
import { pendingProposals } from "../plans/index.ts";
import { isClosed, type Ticket } from "../state.ts";

/** Every action that an approver was ever asked about, oldest first, and then those still to be asked about. */
export function actionsOf(ticket: Ticket): TrackedAction[] {
  const asked = escalationsOfKind(ticket, "approval").flatMap((approval) => actionsUnder(ticket, approval));
  const pending = isClosed(ticket) ? [] : actionsIn(pendingProposals(ticket));
  return [...asked, ...pending.map((action): TrackedAction => ({ action, status: "proposed" }))];
}

export function actionsDone(ticket: Ticket): Action[] {
  return actionsOf(ticket).flatMap(({ action, status }) => (status === "succeeded" ? [action] : []));
}

const STATUS_WORDS: Record<ActionStatus, string> = {
  proposed: "proposed, not done",
  approved: "approved, not done yet",
  rejected: "rejected",
  withdrawn: "not done",
  succeeded: "done",
  failed: "failed",
  unknown: "result unknown",
};

export function describeTracked({ action, status, byHand }: TrackedAction): string {
  return `${describeAction(action)}: ${byHand ? "approved, for a person to do" : STATUS_WORDS[status]}`;
}
