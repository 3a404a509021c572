import { type Action, type ActionStatus, describeAction, type TrackedAction } from "../actions/index.ts";
import { actionsOf } from "../plans/index.ts";
import type { Ticket } from "../state.ts";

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
