import type { CustomerMatch } from "./customer.ts";
import type { Deadlines } from "./deadlines.ts";
import type { Decision, Denial, Need, Person } from "./escalation.ts";
import type { Attachment, AttachmentEvent } from "./files.ts";
import type { FirstPass } from "./first-pass.ts";
import type { Limits, SpendLimit, ThreadLimit } from "./limits.ts";
import type { NonRequest } from "./no-request.ts";
import type { Mode, Plan, Policy, Task } from "./plan.ts";
import type { Action, EngineName, Fact, Report } from "./report.ts";
import type { Asking } from "./requests.ts";
import type { Assignment } from "./runs.ts";
import type { ToolCall } from "./tool-calls.ts";

/** Stored with every event. Raise it when a shape below changes, and upgrade older events as they are read. */
export const EVENT_VERSION = 2;

export interface SlackThread {
  channel: string;
  ts: string;
}

export interface Opening {
  text: string;
  /** The journal has these in an event of their own. */
  files?: Attachment[] | undefined;
  /** The id that an input file gave the ticket. */
  name: string | null;
  slack: SlackThread | null;
  /** Set when the ticket is a reply in that thread, and not the post that heads it. */
  replyTs?: string | undefined;
  /** Set when the shortcut made it: the Slack time before which replies were not meant for Backline. */
  repliesFrom?: number | undefined;
  /** The person who posted it. Null for an app. */
  author: string | null;
  engine: EngineName;
  mode: Mode;
  /** The live ticket that this one repeats in another mode, for comparison. A shadow has no Slack, so it cannot post or act. */
  shadowOf: number | null;
  team: string[];
  /** A plan that a person wrote, which takes the place of triage's. */
  plan?: Plan | undefined;
  policy: Policy;
  limits: Limits;
  deadlines: Deadlines;
  escalationsChannel: string | null;
  sampleRecords: boolean;
  /** Whether Backline can refund and cancel, or only read. */
  canAct: boolean;
  /** It came after the minute's last place was taken, so it is kept and not read. */
  overRate?: true | undefined;
}

export interface Question {
  /** The tool call that waits for the answer. */
  callId: string;
  question: string;
  choices: string[];
}

export interface CallRequest {
  callId: string;
  call: ToolCall;
}

/** With no objections, the work is accepted. */
export interface Review {
  objections: { taskId: string; feedback: string }[];
}

export type RunOutcome =
  | { kind: "planned"; plan: Plan; customer: CustomerMatch }
  /** Triage found nothing that asks for help. */
  | { kind: "no_request"; what: NonRequest }
  | { kind: "reported"; report: Report }
  | ({ kind: "reviewed" } & Review)
  | { kind: "relayed" }
  /** `uses`: the runs whose failure was the cause. */
  | { kind: "skipped"; reason: string; uses: string[] }
  /** `outside`: the API or the set-up was at fault, not the work. */
  | { kind: "failed"; reason: string; outside?: true }
  | { kind: "over_budget"; limit: SpendLimit };

/** How a run's job can end: with an outcome, or parked until people, children and peers have answered. */
export type RunResult = RunOutcome | { kind: "asked"; questions: (Question | CallRequest)[] };

export interface FollowUp {
  ts: string;
  /** Null for an app. */
  user: string | null;
  text: string;
}

export interface Feedback {
  by: Person;
  helped: boolean;
  reason: string | null;
}

export type StepResult = { status: "succeeded"; receipt: string } | { status: "failed" | "unknown"; reason: string };

/** `lapsed`: the records changed since the proposal. `by_hand`: the connector cannot act. `repeated`: another ticket has told a person to. */
export type RemedyEnding = "finished" | "withdrawn" | "lapsed" | "old_charge" | "by_hand" | "repeated";

export type RunEvent =
  | ({ type: "RunQueued"; runId: string } & Assignment)
  | { type: "RunReady"; runId: string; uses: string[] }
  | { type: "RunRewired"; runId: string; dependsOn: string[]; reviewOf: string[] }
  | { type: "RunClaimed"; runId: string; attempt: number }
  | { type: "RunReleased"; runId: string; reason: string }
  /** Its model cannot be had, so it starts afresh on the rules engine. */
  | { type: "RunRestarted"; runId: string; reason: string }
  | { type: "RunParked"; runId: string; waits: { callId: string; escalationId: string }[] }
  | { type: "RunResumed"; runId: string }
  | { type: "RunFinished"; runId: string; outcome: RunOutcome }
  | { type: "RunWithdrawn"; runId: string; reason: string }
  | { type: "DelegationRefused"; runId: string; callId: string; reason: string };

/** `by` is a run. */
export type RequestEvent = { requestId: string } & (
  | ({ type: "AgentAsked" } & Asking)
  | { type: "QuestionReceived" | "AnswerReceived"; by: string }
  | { type: "AgentReplied"; by: string; facts: Fact[] }
  | { type: "RequestTimedOut" }
  | { type: "RequestUndeliverable"; reason: string }
);

export type EscalationEvent = { escalationId: string } & (
  | ({ type: "EscalationOpened" } & Need)
  | { type: "EscalationDecided"; by: Person; decision: Decision }
  | { type: "DecisionRefused"; by: Person; tried: Decision["type"]; reason: string }
  | { type: "EscalationNudged"; step: "reminder" | "backup" }
  | { type: "EscalationExpired" }
  | { type: "EscalationWithdrawn"; reason: string }
  | { type: "ToolCallStarted"; runId: string; attempt: number }
  | { type: "ToolCallEnded"; result: StepResult }
);

/** A remedy is what one approval allows, so it goes by that approval's id. */
export type RemedyEvent = { escalationId: string } & (
  | { type: "RemedyApproved"; customerId: string; actions: Action[] }
  | { type: "RemedyClaimed"; attempt: number }
  | { type: "ActionStarted"; step: number }
  | { type: "ActionEnded"; step: number; result: StepResult }
  | { type: "RemedyEnded"; ending: RemedyEnding }
);

/** `replaces` is the message that the sender knew of: it edits that in an `update`, and otherwise found it gone. */
export type PostEvent = { post: string } & (
  | { type: "PostStarted"; attempt: number; replaces: string | null; update?: boolean | undefined }
  | { type: "PostFailed"; attempt: number; mayHaveLanded: boolean }
  | { type: "PostShown"; ts: string; edition: number }
  | { type: "PostWithheld"; reason: string; edition: number }
);

export type Event =
  /** `startsAt`: its own position, in a tombstone, which goes on from where the erased journal ended. */
  | ({ type: "TicketOpened"; startsAt?: number } & Opening)
  /** `edition` is above any that a message has shown, or is about to. */
  | { type: "TicketErased"; edition: number; firstPass: FirstPass | null }
  | { type: "ThreadLimitReached"; limit: ThreadLimit }
  | { type: "TicketEdited"; text: string }
  | ({ type: "FollowUpReceived" | "FollowUpChanged"; substantive: boolean } & FollowUp)
  | { type: "RevisionRaised" }
  | { type: "RoundStarted" }
  | { type: "CustomerIdentified"; customer: CustomerMatch }
  | { type: "PlanAdopted"; goal: string | undefined; policy: Policy }
  | ({ type: "ReworkOrdered"; reviewer: string } & Review)
  | { type: "DelegationDenied"; tasks: Task[]; reason: Denial }
  | { type: "LimitRaised"; limit: SpendLimit | "delegations"; to: number }
  | { type: "TicketAnswered" }
  | { type: "TicketResolved"; by: string; resolution: string }
  | { type: "TicketTakenOver"; by: string }
  | { type: "TicketCancelled"; reason: string }
  | { type: "TakenForNoRequest"; what: NonRequest }
  | { type: "TicketRevived" }
  /** A person said that it is a ticket. */
  | { type: "TicketConfirmed"; by: string }
  | ({ type: "FeedbackGiven" } & Feedback)
  | { type: "ArticleSaved"; by: Person; specialist: string; title: string; body: string }
  | AttachmentEvent
  | RunEvent
  | RequestEvent
  | EscalationEvent
  | RemedyEvent
  | PostEvent;

/** An event as the journal holds it, with its time in ISO 8601. */
export type Recorded<E extends Event = Event> = E & { at: string };
