import type Anthropic from "@anthropic-ai/sdk";
import type { Charge, PlannedCall } from "../ticket/usage.ts";
import type { Observation, Request } from "./conversation.ts";
import type { Specialist } from "./team.ts";

/** The same job as the request, as data, for an engine that cannot read a prompt. */
export type Situation =
  { role: "triage"; ticket: string } | { role: "specialist"; specialist: Specialist; task: string };

export interface Reply {
  stopReason: string;
  content: Anthropic.ContentBlockParam[];
}

/** With no `charge`, nobody knows whether the call was billed, and its reservation stands. */
export type Turn =
  | { kind: "replied"; reply: Reply; charge: Charge }
  | { kind: "unavailable"; reason: string; retryAfterMs?: number; charge?: Charge }
  | { kind: "failed"; reason: string; charge?: Charge };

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
  estimated: false,
};
