import type { FollowUp, Opening, RunOutcome } from "./events.ts";

export type Command =
  | ({ type: "OpenTicket" } & Opening)
  | { type: "EditTicket"; text: string }
  | ({ type: "AddFollowUp" } & FollowUp)
  | { type: "ClaimRun"; runId: string }
  | { type: "ReleaseRun"; runId: string; attempt: number; reason: string }
  | { type: "FinishRun"; runId: string; attempt: number; outcome: RunOutcome }
  | { type: "ResolveTicket"; by: string; resolution: string }
  | { type: "CancelTicket"; reason: string }
  | { type: "StartCardPost" }
  | { type: "RecordCard"; ts: string; edition: number }
  | { type: "WithholdCard"; reason: string; edition: number };
