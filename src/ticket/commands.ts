import type { RemedyEnding, StepResult, Tier } from "./actions/index.ts";
import type { DeliveryEvent } from "./delivery/index.ts";
import type { Decision, Person } from "./escalations/index.ts";
import type { Opening } from "./events.ts";
import type { Fact } from "./facts/index.ts";
import type { Attachment, Feedback, FollowUp, Reading } from "./intake/index.ts";
import type { RunResult } from "./runs/index.ts";

export type OpenTicket = { type: "OpenTicket"; files?: Attachment[] | undefined } & Opening;

export interface Decide {
  type: "Decide";
  escalationId: string;
  by: Person;
  /** The approver entries that name this person now, looked up by the server. */
  tiers: readonly Tier[];
  decision: Decision;
}

export type RemedyCommand = { escalationId: string } & (
  | { type: "ClaimRemedy" }
  | { type: "StartAction"; attempt: number; step: number }
  | { type: "EndAction"; attempt: number; step: number; result: StepResult }
  | { type: "EndRemedy"; attempt: number; ending: RemedyEnding; earlierTicket?: string | undefined }
);

export interface Delegate {
  type: "Delegate";
  callId: string;
  agent: string;
  prompt: string;
}

export interface AskAgent {
  type: "AskAgent";
  callId: string;
  to: string;
  topic: string;
  payload: string;
  /** Null: the asker goes on without waiting. */
  waitSeconds: number | null;
}

export interface AnswerAgent {
  type: "AnswerAgent";
  requestId: string;
  facts: Fact[];
}

/** What a run can ask of the core between two turns. */
export type MidRun = Delegate | AskAgent | AnswerAgent | { type: "ReceiveMessages"; requestIds: string[] };

export type RunCommand = { runId: string; attempt: number } & (
  | MidRun
  | { type: "ReleaseRun"; reason: string; outage?: "passing" | "lasting" | undefined }
  | { type: "FinishRun"; outcome: RunResult }
);

export type Command =
  | OpenTicket
  | { type: "EditTicket"; text: string; byApp: boolean; files?: Attachment[] }
  | ({ type: "AddFollowUp"; files?: Attachment[] } & FollowUp)
  /** With no text, the reply was deleted. */
  | ({ type: "ChangeFollowUp"; files?: Attachment[] } & FollowUp)
  | { type: "RecordReadings"; readings: Reading[] }
  | { type: "CancelTicket"; reason: string }
  | { type: "TreatAsTicket"; by: string }
  | { type: "ClaimRun"; runId: string }
  | RunCommand
  | Decide
  /** Someone pressed a button that is not theirs to press, and got no form. */
  | { type: "RecordRefusal"; escalationId: string; by: Person; tried: Decision["type"]; reason: string }
  | ({ type: "GiveFeedback" } & Feedback)
  | { type: "Tick" }
  | RemedyCommand
  | { type: "RecordDelivery"; event: DeliveryEvent };
