// What Backline can do in other systems: the kinds of action, who may approve one, and carrying it out.

export {
  Action,
  type ActionOf,
  type ActionType,
  type ActionTypeOf,
  actionsAllowedBy,
  amountColumns,
  BILLING_ACTION_TYPES,
  type BillingAction,
  describeAction,
  isSameAction,
  kindOf,
} from "./action.ts";
export type { Provider } from "./action-kind.ts";
export {
  type ActionStatus,
  type Approval,
  actionsIn,
  actionsUnder,
  approvalFor,
  approvalOf,
  isAwaitedByRun,
  isProposal,
  remedyOf,
  type TrackedAction,
} from "./approvals.ts";
export { amountFault, authorityGap, covers, isPastRefundDays, type Tier } from "./authority.ts";
export { RemedyEnding, RemedyEvent, StepResult } from "./events.ts";
export { applyRemedyCommand, approve, erasedResult, withdrawUnstartedRemedies } from "./execution.ts";
export { type ActionsState, NO_ACTIONS, type Remedy, remedyFolds } from "./fold.ts";
export { formatMoney, Money, money, unitsOf } from "./money.ts";
export { basisOf, describePrice, hasEnded, type Invoice, type Subscription, unrefunded } from "./records.ts";
export { requestAction, standingApproval } from "./requested.ts";
