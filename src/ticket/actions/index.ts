// What Backline can do in other systems: the kinds of action, who may approve one, and carrying it out.

export {
  Action,
  type ActionOf,
  type ActionType,
  type ActionTypeOf,
  actionsAllowedBy,
  amountColumns,
  amountOf,
  BILLING_ACTION_TYPES,
  type BillingAction,
  describeAction,
  isSameAction,
  isStillAllowed,
  kindOf,
  restingOn,
  withAmount,
  withoutMentionOf,
} from "./action.ts";
export type { Provider } from "./action-kind.ts";
export {
  type ActionStatus,
  type Approval,
  type Approving,
  actionsIn,
  actionsUnder,
  approvalFor,
  approvalOf,
  approvedActions,
  hasStarted,
  isAwaitedByRun,
  isMoneyWaiting,
  isProposal,
  isUnderWay,
  proposalsByPeople,
  remedyOf,
  type TrackedAction,
} from "./approvals.ts";
export {
  amountFault,
  authorityGap,
  type Controls,
  isPastRefundDays,
  limitPassed,
  NOT_AN_APPROVER,
  SelfApproval,
  type Tier,
} from "./authority.ts";
export { RemedyEnding, RemedyEvent, StepResult } from "./events.ts";
export { applyRemedyCommand, approve, erasedResult, isOwed, withdrawUnstartedRemedies } from "./execution.ts";
export { type ActionsState, NO_ACTIONS, type Remedy, remedyFolds, type Step } from "./fold.ts";
export { checkDeadlines, markChecksDue, recordCheck } from "./following.ts";
export { decisionsOn, leftByAnother, type PastAction } from "./history.ts";
export { formatMoney, Money, money, typedMoney, unitsOf } from "./money.ts";
export type { AccountOnOffer, RecordOnOffer } from "./offer.ts";
export {
  type Allowance,
  type BillingRecord,
  type Credit,
  describePrice,
  hasEnded,
  type Invoice,
  isInvoice,
  type Subscription,
  unrefunded,
} from "./records.ts";
export { requestAction, standingApproval } from "./requested.ts";
