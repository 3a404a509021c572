import {
  type Action,
  type ActionStatus,
  type Approval,
  actionsUnder,
  amountColumns,
  kindOf,
  remedyOf,
} from "../actions/index.ts";
import { escalationsOfKind, findRun } from "../lookups.ts";
import type { Ticket } from "../state.ts";

/** One action that was put to an approver, and what became of it. */
export interface ActionRow {
  proposed_at: string;
  ticket: string;
  customer: string;
  type: string;
  target: string;
  status: ActionStatus | "pending" | "by_hand";
  /** A person's id, or the names of the specialists. */
  proposed_by: string;
  decided_at: string | undefined;
  approved_by: string | undefined;
  rejected_by: string | undefined;
  proposed_amount: number | undefined;
  amount: number | undefined;
  currency: string | undefined;
  /** The provider's id for it. */
  receipt: string | undefined;
  /** Why it was changed or rejected. */
  reason: string | undefined;
}

export function controlColumns(
  ticket: Ticket,
  { proposedBy, runIds, decided, actions }: Approval,
  { target }: Action,
): Pick<ActionRow, "proposed_by" | "approved_by" | "proposed_amount"> {
  const proposed = actions.find((action) => action.target === target);
  return {
    proposed_by: proposedBy?.id ?? [...new Set(runIds.map((id) => findRun(ticket, id)?.agent))].join(" "),
    approved_by: decided?.decision.type === "approve" ? decided.by.id : undefined,
    proposed_amount: proposed && amountColumns(proposed).amount,
  };
}

export function actionRows(ref: string, ticket: Ticket): ActionRow[] {
  return escalationsOfKind(ticket, "approval").flatMap((approval) =>
    actionsUnder(ticket, approval).map(({ action, status, byHand, isPending }): ActionRow => {
      const { id, decided, openedAt, customerId } = approval;
      const { result } = remedyOf(ticket, id)?.steps.find((step) => step.action === action) ?? {};
      const { amount, currency } = amountColumns(action);
      const controls = controlColumns(ticket, approval, action);
      const approved_by = status === "rejected" ? undefined : controls.approved_by;
      return {
        ...{ proposed_at: openedAt, ticket: ref, customer: customerId, type: action.type, target: action.target },
        ...{ ...controls, approved_by, currency },
        status: byHand ? "by_hand" : isPending ? "pending" : status,
        decided_at: decided?.at,
        rejected_by: status === "rejected" ? decided?.by.id : undefined,
        amount: approved_by === undefined ? undefined : amount,
        receipt: result && "receipt" in result && !kindOf(action).hasPrivateResult ? result.receipt : undefined,
        reason: decided && "reason" in decided.decision ? decided.decision.reason : undefined,
      };
    }),
  );
}
