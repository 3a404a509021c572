import { z } from "zod";
import { counted } from "../../common/words.ts";
import type { EngineName } from "../facts/index.ts";

/** A call about to be made. `microUsd` is its worst case, in millionths of a dollar. */
export interface PlannedCall {
  engine: EngineName;
  model: string;
  microUsd: number;
  priced: boolean;
  /** Who it is booked to, when that is not the run's own agent. */
  agent?: string;
}

/** What a call used. Each token is in exactly one of the four counts. */
export interface Charge {
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  microUsd: number;
  /** What it would have cost had an earlier ticket already cached its instructions. */
  warmMicroUsd: number;
  estimated: boolean;
}

export const Usage = z.object({
  calls: z.number(),
  tokens: z.number(),
  /** Null when a model has no price: the cost is unknown, which is not the same as nothing. */
  usd: z.number().nullable(),
  /** What the same calls would cost at list prices. With Claude it equals `usd`. */
  estimatedUsd: z.number().nullable(),
  estimated: z.boolean(),
});
export type Usage = z.infer<typeof Usage>;

/** A model call, as the store has booked it. */
export interface ModelCall {
  runId: string;
  agent: string;
  at: string;
  tokens: number;
  /** Null for an unpriced model. */
  microUsd: number | null;
  warmMicroUsd: number | null;
  /** For a turn of the rules engine, what a model would have charged. Otherwise its own cost. */
  estimatedMicroUsd: number | null;
  estimated: boolean;
}

export function usageOf(calls: readonly ModelCall[]): Usage {
  const usdOf = (costs: readonly (number | null)[]): number | null =>
    costs.includes(null) ? null : costs.reduce((total: number, cost) => total + (cost ?? 0), 0) / 1e6;
  return {
    calls: calls.length,
    tokens: calls.reduce((total, { tokens }) => total + tokens, 0),
    usd: usdOf(calls.map(({ microUsd }) => microUsd)),
    estimatedUsd: usdOf(calls.map(({ estimatedMicroUsd }) => estimatedMicroUsd)),
    estimated: calls.some(({ estimated }) => estimated),
  };
}

export function usageByAgent(calls: readonly ModelCall[]): Record<string, Usage> {
  const agents = [...new Set(calls.map(({ agent }) => agent))];
  return Object.fromEntries(agents.map((name) => [name, usageOf(calls.filter(({ agent }) => agent === name))]));
}

export function describeUsage({ calls, tokens, usd, estimatedUsd, estimated }: Usage): string {
  if (usd === 0 && estimated) {
    const would = estimatedUsd ? `cost about ${dollars(estimatedUsd)}` : `used about ${counted(tokens, "token")}`;
    return `$0 (a model would have ${would})`;
  }

  const about = estimated ? "about " : "";
  if (usd !== null) return `${about}${dollars(usd)} (${counted(calls, "model call")})`;
  return `unknown, as the model is unpriced (${counted(calls, "model call")}, ${about}${counted(tokens, "token")})`;
}

/** A ticket often costs less than a cent, which must not round to nothing. */
export function dollars(usd: number): string {
  return usd > 0 && usd < 0.1 ? `$${usd.toPrecision(2)}` : `$${usd.toFixed(2)}`;
}
