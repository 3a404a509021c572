import type { Action, Controls, RemedyEnding, StepResult } from "./actions/index.ts";
import type { DeliveryEvent } from "./delivery/index.ts";
import type { Decision, Person } from "./escalations/index.ts";
import type { Opening } from "./events.ts";
import type { Fact } from "./facts/index.ts";
import type { HelpdeskConversation } from "./helpdesk/index.ts";
import type { Membership } from "./incidents/index.ts";
import type { Attachment, Feedback, FollowUp, Reading, SlackThread } from "./intake/index.ts";
import type { RunResult } from "./runs/index.ts";

export type OpenTicket = { type: "OpenTicket"; files?: Attachment[] | undefined } & Opening;

export interface Decide {
  type: "Decide";
  escalationId: string;
  by: Person;
  controls: Controls;
  decision: Decision;
  /** The ticket's position when the form was drawn, which tells what replies the person has been shown. */
  seen?: number | undefined;
}

export interface SaveArticle {
  type: "SaveArticle";
  by: Person;
  controls: Controls;
  article: { specialist: string; title: string; body: string };
}

export type RemedyCommand = { escalationId: string } & (
  | { type: "ClaimRemedy" }
  | { type: "StartAction"; attempt: number; step: number }
  | { type: "EndAction"; attempt: number; step: number; result: StepResult; facts?: Fact[] | undefined }
  | { type: "EndRemedy"; attempt: number; ending: RemedyEnding; earlierTicket?: string | undefined }
);

/** What became of an action that was pending or had succeeded. `facts` are its records, read after any change. */
export interface RecordCheck {
  type: "RecordCheck";
  escalationId: string;
  step: number;
  result: StepResult | undefined;
  facts?: Fact[] | undefined;
}

/** A person proposes an action that the account's records allow. */
export interface Propose {
  type: "Propose";
  by: Person;
  customerId: string;
  action: Action;
  reason: string;
  facts: Fact[];
  background: Fact[];
}

/** A message as Slack has it. `editedAt` is in epoch seconds, on Slack's clock. */
export interface ThreadMessage extends FollowUp {
  files?: Attachment[] | undefined;
  editedAt?: number | undefined;
}

/** The whole thread as Slack has just given it, and how many replies and edits the ticket had before it was asked. */
export interface SyncThread {
  type: "SyncThread";
  messages: ThreadMessage[];
  /** Set when it is not the ticket's own thread. */
  under?: SlackThread | undefined;
  before: { replies: number; edits: number };
}

export interface RecordConversation {
  type: "RecordConversation";
  conversation: HelpdeskConversation;
  files: Attachment[];
  /** An agent's first public reply to the request as the ticket knew it. */
  reply: { id: string; text: string } | undefined;
  /** All that the customer has written since the last reading is thanks, or the like. */
  isRemark: boolean;
  /** Triage read it, and goes on with it. */
  byTriage: boolean;
}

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
  | { type: "ReleaseRun"; reason: string; outage?: "passing" | "lasting" | undefined; isInterrupted?: boolean }
  | { type: "FinishRun"; outcome: RunResult }
);

export type Command =
  | OpenTicket
  | ({ type: "EditTicket"; byApp: boolean } & Pick<ThreadMessage, "text" | "files" | "editedAt">)
  | ({ type: "AddFollowUp" } & ThreadMessage)
  /** With no text, the reply was deleted. */
  | ({ type: "ChangeFollowUp" } & ThreadMessage)
  | SyncThread
  | { type: "RecordReadings"; readings: Reading[] }
  | { type: "CancelTicket"; reason: string }
  | { type: "TreatAsTicket"; by: string }
  | { type: "TakeOver"; by: string }
  | { type: "AskPerson"; replyTs: string }
  | SaveArticle
  | ({ type: "FollowIncident" } & Membership)
  | { type: "LeaveIncident"; id: number; position: number }
  | { type: "InvestigateIncident"; agent: string }
  | RecordConversation
  | { type: "MissConversation"; reason: string; mayPass: boolean }
  | { type: "RepeatCard"; thread: SlackThread }
  | { type: "ClaimRun"; runId: string }
  | RunCommand
  | Decide
  /** Someone pressed a button that is not theirs to press, and got no form. */
  | { type: "RecordRefusal"; escalationId: string; by: Person; tried: Decision["type"]; reason: string }
  | ({ type: "GiveFeedback" } & Feedback)
  | { type: "Tick" }
  | Propose
  | RemedyCommand
  | RecordCheck
  | { type: "RecordDelivery"; event: DeliveryEvent };
