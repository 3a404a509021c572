import type { SpendLimit } from "./limits.ts";
import type { Action, Fact } from "./report.ts";
import type { Ticket } from "./state.ts";
import type { Sending, ToolCall } from "./tool-calls.ts";

export type Denial = "budget_spent" | "no_progress";

/** Stable names to count by. */
export type HandoverCause =
  | "too_long"
  | "long_thread"
  | "over_rate"
  | "nobody"
  | "no_progress"
  | "unowned"
  | "threat"
  | "failed"
  | "needs_person"
  | "low_confidence"
  | "rework"
  | "old_charge"
  | "expired"
  | "lapsed"
  | "by_hand"
  | "action_failed"
  | "action_unknown";

export interface Conflict {
  /** A fact's key, or an action's target. */
  key: string;
  about: "fact" | "action";
  subject: string;
  sides: { says: string; sources: string[]; specialists: string[]; runIds: string[] }[];
}

/** Why a person is needed. `reason` is the sentence that they read. */
export type Need = { reason: string } & (
  | { kind: "handover"; cause: HandoverCause }
  | { kind: "budget"; cause: SpendLimit | "delegations" }
  | { kind: "conflict"; cause: "conflict"; conflict: Conflict }
  | { kind: "question"; cause: "question"; choices: string[]; agent: string; runId: string }
  /** Binds a decision to exactly these actions and facts, at the revision that it was opened at. */
  | {
      kind: "approval";
      cause: "approval";
      actions: Action[];
      facts: Fact[];
      runIds: string[];
      customerId: string;
      /** When the same actions were first put, if talk in the thread has had them put again. */
      firstPutAt?: string;
      /** Set when it is a call to another system that is put, and no actions. The run waits for the decision. */
      call?: ToolCall;
    }
);

export type Decision =
  | { type: "answer"; text: string }
  /** In minor units, by invoice. A refund that is left out is approved as proposed. */
  | { type: "approve"; amounts: Record<string, number> }
  | { type: "reject"; reason: string }
  | { type: "choose"; side: number }
  | { type: "grant"; amount: number }
  | { type: "take_over" }
  | { type: "resolve"; text: string; article?: { specialist: string; title: string } }
  | { type: "redirect"; specialist: string; hint: string };

export interface Person {
  id: string;
  name: string;
}

export type Escalation = Need & {
  id: string;
  openedAt: string;
  revision: number;
  status: "open" | "decided" | "withdrawn" | "expired";
  nudges: ("reminder" | "backup")[];
  decided: { by: Person; at: string; decision: Decision } | null;
  withdrawnBecause: string | null;
  /** For an approved call, once it is on its way. */
  sent?: Sending;
  /** Raised by anything that changes its messages. */
  edition: number;
};

export type EscalationOf<Kind extends Need["kind"]> = Escalation & { kind: Kind };

export function openEscalations({ escalations }: Ticket): Escalation[] {
  return escalations.filter(({ status }) => status === "open");
}

export function escalationsOfKind<Kind extends Need["kind"]>(
  { escalations }: Ticket,
  kind: Kind,
): EscalationOf<Kind>[] {
  return escalations.filter((escalation): escalation is EscalationOf<Kind> => escalation.kind === kind);
}

/** An approval of refunds and cancellations, which comes when the work is done. That of a call holds the work up. */
export function isProposal(escalation: Escalation): escalation is EscalationOf<"approval"> {
  return escalation.kind === "approval" && !escalation.call;
}

export function findEscalation({ escalations }: Ticket, id: string): Escalation | undefined {
  return escalations.find((escalation) => escalation.id === id);
}

export function answerTo({ decided }: Escalation): { by: Person; at: string; text: string } | undefined {
  return decided?.decision.type === "answer"
    ? { by: decided.by, at: decided.at, text: decided.decision.text }
    : undefined;
}

/** Approved money is half moved, or waits to be moved by hand. Only a person's resolution settles that. */
export function awaitsSettling({ cause }: Need): boolean {
  return ["by_hand", "action_failed", "action_unknown"].includes(cause);
}

export function isUnsettled(ticket: Ticket): boolean {
  return openEscalations(ticket).some(awaitsSettling);
}

/** It tells of something that happened to an approval, so more work cannot make it untrue. */
export function followsAnApproval({ cause }: Need): boolean {
  return ["expired", "lapsed", "by_hand", "action_failed", "action_unknown"].includes(cause);
}
