import { isUnderWay, remedyOf } from "../actions/index.ts";
import { openEscalations } from "../lookups.ts";
import type { Ticket } from "../state.ts";
import type { Decision } from "./events.ts";

export type EscalationKind = "question" | "approval" | "conflict" | "budget" | "handover";

interface Rules {
  kind: EscalationKind;
  /** What a person can do about it. Each is a button. */
  decisions: readonly Decision["type"][];
  /** Only what holds work up expires. The rest wait for as long as it takes. */
  expires: boolean;
  /** Only a new message notifies anyone. Without its own, it is shown on the card. */
  hasOwnMessage: boolean;
  /** It is shown on the card, and a short message also tells the approver, who believes that the matter is closed. */
  alertsApprover: boolean;
  /** It is withdrawn as soon as the findings no longer call for it. */
  followsFindings: boolean;
  /** It is withdrawn when a new approval is asked for. */
  endsWithNewProposal: boolean;
  /** It stays open when the thread grows past what Backline reads. */
  survivesThreadLimit: boolean;
  /** It stays open when the ticket is taken over or its post is deleted. Only a resolution ends it. */
  survivesClosing: boolean;
  /** It calls nobody and has no copy or deadlines, because people are called elsewhere. */
  isQuiet: boolean;
  /** Something approved is not known to be done. Nothing more is proposed meanwhile, and it survives erasure. */
  isUnsettled: boolean;
  /** No other ticket's approval may touch the account while it is open. */
  holdsAccount: boolean;
}

const USUAL = {
  expires: false,
  hasOwnMessage: false,
  alertsApprover: false,
  followsFindings: true,
  endsWithNewProposal: false,
  survivesThreadLimit: false,
  survivesClosing: false,
  isQuiet: false,
  isUnsettled: false,
  holdsAccount: false,
} as const;

const HOLDS_WORK_UP = { ...USUAL, expires: true, hasOwnMessage: true, followsFindings: false } as const;
const QUESTION = { ...HOLDS_WORK_UP, kind: "question", decisions: ["answer"] } as const;
const BUDGET = { ...USUAL, kind: "budget", decisions: ["grant", "take_over"] } as const;
const HANDOVER = { ...USUAL, kind: "handover", decisions: ["resolve", "redirect"], survivesThreadLimit: true } as const;
const AFTER_APPROVAL = { ...HANDOVER, alertsApprover: true, followsFindings: false } as const;

/** Every reason for asking a person. The names are stored, printed and counted, so they never change. */
const CAUSES = {
  question: QUESTION,
  confirm_account: QUESTION,
  // An agent has passed on a question that Backline could not answer. No work waits for it.
  follow_up: { ...QUESTION, expires: false },
  approval: { ...HOLDS_WORK_UP, kind: "approval", decisions: ["approve", "reject"] },
  conflict: { ...USUAL, kind: "conflict", decisions: ["choose"] },

  calls: BUDGET,
  ticketUsd: BUDGET,
  dayUsd: BUDGET,
  minutes: BUDGET,
  delegations: BUDGET,

  too_long: { ...HANDOVER, survivesThreadLimit: false },
  long_thread: HANDOVER,
  over_rate: HANDOVER,
  nobody: HANDOVER,
  unclear: HANDOVER,
  no_progress: HANDOVER,
  unowned: HANDOVER,
  threat: HANDOVER,
  failed: HANDOVER,
  needs_person: HANDOVER,
  low_confidence: HANDOVER,
  rework: HANDOVER,
  incident: { ...HANDOVER, decisions: ["resolve"], isQuiet: true },
  // Only release 0.1.0 opened these. Such a charge now goes to an approver with no limit.
  old_charge: HANDOVER,

  expired: { ...AFTER_APPROVAL, endsWithNewProposal: true },
  lapsed: { ...AFTER_APPROVAL, endsWithNewProposal: true },
  by_hand: { ...AFTER_APPROVAL, isUnsettled: true, survivesClosing: true },
  action_failed: { ...AFTER_APPROVAL, isUnsettled: true, survivesClosing: true },
  action_unknown: { ...AFTER_APPROVAL, isUnsettled: true, survivesClosing: true, holdsAccount: true },
} as const satisfies Record<string, Rules>;

export type Cause = keyof typeof CAUSES;
export type CauseOf<Kind extends EscalationKind> = {
  [Name in Cause]: (typeof CAUSES)[Name]["kind"] extends Kind ? Name : never;
}[Cause];

export function causesOf<Kind extends EscalationKind>(kind: Kind): CauseOf<Kind>[] {
  return (Object.keys(CAUSES) as Cause[]).filter((cause): cause is CauseOf<Kind> => CAUSES[cause].kind === kind);
}

export function rulesOf({ cause }: { cause: Cause }): Rules {
  return CAUSES[cause];
}

export function isUnsettled(ticket: Ticket): boolean {
  return openEscalations(ticket).some((escalation) => rulesOf(escalation).isUnsettled);
}

/** Why that approval still keeps others off its account, if it does. */
export function holdOnAccount(ticket: Ticket, escalationId: string): "under_way" | "unknown_result" | undefined {
  const remedy = remedyOf(ticket, escalationId);
  if (remedy && isUnderWay(remedy)) return "under_way";
  return openEscalations(ticket).some((escalation) => rulesOf(escalation).holdsAccount) ? "unknown_result" : undefined;
}
