// Who works next: the graph of tasks, the scheduler, delegation, review, and redoing what is out of date.

export { actionsToTell, currentComposition, replyParts, rewritesAsked } from "./composing.ts";
export { takeAnswer } from "./customer-change.ts";
export { childFor, couldDelegate, delegateFrom } from "./delegation.ts";
export { isSettledByProposal } from "./doubts.ts";
export { PlanEvent, Review } from "./events.ts";
export { stopChildren } from "./failure.ts";
export { NO_PLAN, type PlansState, planFolds } from "./fold.ts";
export {
  blockedRuns,
  childrenOf,
  declined,
  latestPlan,
  lineageOf,
  plannedRuns,
  plannedTasks,
  rootOf,
  upstreamOf,
} from "./graph.ts";
export { askApproversAgain, grantMore, redirectTo, redoOverruledWork, tryAgain } from "./interventions.ts";
export { invalidate } from "./invalidate.ts";
export {
  GENERALIST,
  isReview,
  MODES,
  type Mode,
  PLACEHOLDER,
  Plan,
  Policy,
  REVIEWER,
  Task,
  TRIAGE,
  TRIAGING,
  taskFor,
  Wishes,
} from "./plan.ts";
export { planFault } from "./plan-faults.ts";
export { continuePlan, startPlan } from "./planning.ts";
export { actionsOf } from "./proposals.ts";
export { mayPropose, proposalFault, propose } from "./propose.ts";
export { isRejected, orderRework, rejectionUnder, reportsUnderReview, reworksThisRound } from "./review.ts";
export { advance, resumeParked } from "./schedule.ts";
