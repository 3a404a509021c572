// Everything that asks a person: the kinds and causes, their deadlines, and checking what a person decides.

export { announceOutcomes } from "./announcing.ts";
export { type EscalationKind, holdOnAccount, isUnsettled, rulesOf } from "./causes.ts";
export { askedAt, Deadlines, deadlinesOf, meetDeadlines } from "./deadlines.ts";
export { articleFault, changeFault, mayRedirect, ON_HOLD, recordDecision, UNSEEN_REPLY } from "./decisions.ts";
export { DECISION_TYPES, Decision, EscalationEvent, type NewEscalation, Person } from "./events.ts";
export { type Escalation, type EscalationOf, type EscalationsState, escalationFolds, NO_ESCALATIONS } from "./fold.ts";
export {
  delegationDenied,
  disagreement,
  type Handover,
  handover,
  isSameEscalation,
  limitReached,
  longThread,
  overRate,
  tooLong,
} from "./reasons.ts";
