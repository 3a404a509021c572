import type { Tier } from "./authority.ts";
import type { Decision, Person } from "./escalation.ts";
import type { Feedback, FollowUp, Opening, PostEvent, RemedyEnding, RunResult, StepResult } from "./events.ts";
import type { Attachment, Reading } from "./files.ts";
import type { Fact } from "./report.ts";
import type { ToolCall } from "./tool-calls.ts";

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
export type MidRun =
  | Delegate
  | AskAgent
  | AnswerAgent
  | { type: "ReceiveMessages"; requestIds: string[] }
  | { type: "StartToolCall"; call: ToolCall }
  | { type: "EndToolCall"; escalationId: string; result: StepResult };

export type RunCommand = { runId: string; attempt: number } & (
  | MidRun
  | { type: "ReleaseRun"; reason: string; outage?: "passing" | "lasting" | undefined }
  | { type: "FinishRun"; outcome: RunResult }
);

export type Command =
  | ({ type: "OpenTicket" } & Opening)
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
  | { type: "RecordPost"; event: PostEvent };
