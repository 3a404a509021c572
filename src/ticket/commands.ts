import type { Tier } from "./authority.ts";
import type { Decision, Person } from "./escalation.ts";
import type { Feedback, FollowUp, Opening, PostEvent, RemedyEnding, RunResult, StepResult } from "./events.ts";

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

export type Command =
  | ({ type: "OpenTicket" } & Opening)
  | { type: "EditTicket"; text: string; byApp: boolean }
  | ({ type: "AddFollowUp" } & FollowUp)
  /** With no text, the reply was deleted. */
  | ({ type: "ChangeFollowUp" } & FollowUp)
  | { type: "CancelTicket"; reason: string }
  | { type: "ClaimRun"; runId: string }
  | { type: "ReleaseRun"; runId: string; attempt: number; reason: string }
  | { type: "FinishRun"; runId: string; attempt: number; outcome: RunResult }
  | Decide
  /** Someone pressed a button that is not theirs to press, and got no form. */
  | { type: "RecordRefusal"; escalationId: string; by: Person; tried: Decision["type"]; reason: string }
  | ({ type: "GiveFeedback" } & Feedback)
  | { type: "Tick" }
  | RemedyCommand
  | { type: "RecordPost"; event: PostEvent };
