import type Anthropic from "@anthropic-ai/sdk";
import type { CustomerMatch } from "../ticket/customer.ts";
import type { Report } from "../ticket/report.ts";
import type { Charge, PlannedCall } from "../ticket/usage.ts";
import type { Observation, Request } from "./conversation.ts";
import type { TaskOutput } from "./plan-output.ts";
import type { Specialist, Team } from "./team.ts";

export interface Sorting {
  role: "triage";
  team: Team;
  /** The post alone, and then with its replies. */
  post: string;
  text: string;
  /** What triage read last time and who has been working on it, when the ticket has changed since. */
  earlier: { text: string; specialists: string[] } | undefined;
}

export interface Investigating {
  role: "specialist";
  team: Team;
  specialist: Specialist;
  task: string;
  customer: CustomerMatch | null;
  /** For a relay: the question that it is to answer. */
  answers: string | undefined;
}

export interface Replanning {
  role: "planner";
  team: Team;
  remaining: TaskOutput[];
}

export interface Submission {
  taskId: string;
  report: Report;
}

export interface Reviewing {
  role: "reviewer";
  team: Team;
  work: Submission[];
}

/** The same job as the request, as data, for an engine that cannot read a prompt. */
export type Situation = Sorting | Replanning | Investigating | Reviewing;

export interface Reply {
  stopReason: string;
  content: Anthropic.ContentBlockParam[];
}

/** What the API says of a file that it refused: its place in the first message, or its type, or neither. */
export interface FileRefusal {
  block?: number;
  type?: "image" | "document";
}

/** With no `charge`, nobody knows whether the call was billed, and its reservation stands. */
export type Turn =
  | { kind: "replied"; reply: Reply; charge: Charge }
  | { kind: "unavailable"; reason: string; retryAfterMs?: number; lasting?: true; charge?: Charge }
  | { kind: "failed"; reason: string; charge?: Charge; file?: FileRefusal | undefined };

export interface TurnInput {
  request: Request;
  situation: Situation;
  observations: readonly Observation[];
  signal: AbortSignal;
}

export interface Engine {
  quote(request: Request): PlannedCall;
  nextTurn(input: TurnInput): Promise<Turn>;
}

export const NO_CHARGE: Charge = {
  inputTokens: 0,
  outputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  microUsd: 0,
  warmMicroUsd: 0,
  estimated: false,
};
