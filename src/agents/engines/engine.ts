import type Anthropic from "@anthropic-ai/sdk";
import type { Charge, PlannedCall } from "../../ticket/budget/index.ts";
import type { Report, Search } from "../../ticket/facts/index.ts";
import type { CustomerMatch } from "../../ticket/intake/index.ts";
import { type Task, TRIAGE, type Wishes } from "../../ticket/plans/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import type { Observation, Request } from "../conversation.ts";
import type { TaskOutput } from "../roles/plan-output.ts";
import type { Specialist, Team } from "../team.ts";

/** Triage, or the planner between two waves. */
export interface Planning {
  role: "planner";
  team: Team;
  /** The plan as code would make it. */
  tasks: TaskOutput[];
}

export interface Investigating {
  role: "specialist";
  team: Team;
  specialist: Specialist;
  task: string;
  searches: Search[];
  factsOnly: boolean;
  wishes: Wishes | undefined;
  customer: CustomerMatch | null;
  /** For a relay: the question that it is to answer. */
  answers: string | undefined;
}

export interface Submission {
  task: Task;
  report: Report;
}

export interface Reviewing {
  role: "reviewer";
  team: Team;
  work: Submission[];
}

/** Work that only a model does. */
interface Wording {
  role: "checker" | "composer" | "reader";
  team: Team;
}

/** The same job as the request, as data, for an engine that cannot read a prompt. */
export type Situation = Planning | Investigating | Reviewing | Wording;

export function agentOf(situation: Situation): string {
  if (situation.role === "specialist") return situation.answers ? "relay" : situation.specialist.name;
  return situation.role === "planner" ? TRIAGE : situation.role;
}

export interface Reply {
  stopReason: string;
  content: Anthropic.ContentBlockParam[];
}

/** What the API says of a file that it refused: its place in the first message, or its type, or neither. */
export interface FileRefusal {
  block?: number;
  type?: "image" | "document";
}

/** Why the API refused a request. */
export interface Rejection {
  /** The same for the same fault on another ticket. */
  kind: string;
  /** In the API's words, without the ticket's. */
  cause: string;
}

/** With no `charge`, nobody knows whether the call was billed, and its reservation stands. */
export type Turn =
  | { kind: "replied"; reply: Reply; charge: Charge }
  | { kind: "unavailable"; reason: string; retryAfterMs?: number; lasting?: true; charge?: Charge }
  | { kind: "failed"; reason: string; charge?: Charge; file?: FileRefusal | undefined; rejection?: Rejection };

/** Whose call it is, in terms that stay the same when the same ticket is run again. */
export interface Caller {
  ticket: Pick<Ticket, "name" | "text" | "mode" | "onSmallModel">;
  taskId: string;
}

export interface TurnInput {
  caller: Caller;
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
