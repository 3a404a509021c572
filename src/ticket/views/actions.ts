import {
  type Action,
  type ActionStatus,
  type Approval,
  type Approving,
  amountOf,
  describeAction,
  formatMoney,
  type TrackedAction,
} from "../actions/index.ts";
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

export function describeTracked({ action, status, byHand, isPending, loweredFrom }: TrackedAction): string {
  const progress = byHand
    ? "approved, for a person to do"
    : isPending
      ? "sent, and still pending"
      : STATUS_WORDS[status];
  return `${describeAction(action)}${loweredFrom ? ` (lowered from ${formatMoney(loweredFrom)})` : ""}: ${progress}`;
}

/** How an approver changed a proposal, and why. Nothing when they approved it as it was. */
export function describeChange(
  { actions }: Approval,
  { amounts, unticked = [], reason }: Approving,
): string | undefined {
  const changes = actions.flatMap((action) => {
    const [proposed, minor] = [amountOf(action), amounts[action.target]];
    if (unticked.includes(action.target)) return [`Unticked: ${describeAction(action)}.`];
    if (!proposed || minor === undefined || minor === proposed.minor) return [];
    return [`Lowered from ${formatMoney(proposed)} to ${formatMoney({ ...proposed, minor })}.`];
  });
  return [...changes, ...(reason ? [`Reason: ${reason}`] : [])].join(" ") || undefined;
}
