import type { CustomerMatch } from "./customer.ts";
import type { Limits, SpendLimit } from "./limits.ts";
import type { Plan } from "./plan.ts";
import type { EngineName, Report } from "./report.ts";

/** Stored with every event. Raise it when a shape below changes, and upgrade older events as they are read. */
export const EVENT_VERSION = 1;

export interface SlackThread {
  channel: string;
  ts: string;
}

export interface Opening {
  text: string;
  /** The id that an input file gave the ticket. */
  name: string | null;
  slack: SlackThread | null;
  engine: EngineName;
  team: string[];
  limits: Limits;
  sampleRecords: boolean;
}

export type RunOutcome =
  | { kind: "planned"; plan: Plan; customer: CustomerMatch }
  | { kind: "reported"; report: Report }
  | { kind: "failed"; reason: string }
  | { kind: "over_budget"; limit: SpendLimit };

export type Denial = "budget_spent" | "no_progress";

export interface Escalation {
  kind: "handover" | "conflict" | "budget";
  /** A stable name to count by. `reason` is the sentence that a person reads. */
  cause:
    | Denial
    | SpendLimit
    | "too_long"
    | "nobody"
    | "unowned"
    | "failed"
    | "needs_person"
    | "low_confidence"
    | "old_charge"
    | "conflict";
  reason: string;
}

export interface FollowUp {
  ts: string;
  user: string | null;
  text: string;
}

export type Event =
  | ({ type: "TicketOpened" } & Opening)
  | { type: "TicketEdited"; text: string }
  | ({ type: "FollowUpReceived" } & FollowUp)
  | { type: "RunQueued"; runId: string; agent: string; prompt: string; replaces: string | null }
  | { type: "RunClaimed"; runId: string; attempt: number }
  | { type: "RunReleased"; runId: string; reason: string }
  | { type: "RunFinished"; runId: string; outcome: RunOutcome }
  | { type: "DelegationDenied"; agents: string[]; reason: Denial }
  | { type: "TicketAnswered" }
  | ({ type: "EscalationOpened" } & Escalation)
  | { type: "TicketResolved"; by: string; resolution: string }
  | { type: "TicketCancelled"; reason: string }
  | { type: "CardPostStarted" }
  | { type: "CardShown"; ts: string; edition: number }
  | { type: "CardWithheld"; reason: string; edition: number };

/** An event as the journal holds it, with its time in ISO 8601. */
export type Recorded = Event & { at: string };
