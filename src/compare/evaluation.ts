import { MODES } from "../ticket/plans/index.ts";
import type { TicketView } from "../ticket/views/index.ts";
import { type AgainstSent, againstSent, type Likeness } from "./against-sent.ts";
import type { Score } from "./score.ts";
import {
  type Attempt,
  costPerSuccess,
  type Estimate,
  mean,
  median,
  pairedCostPerSuccess,
  pairedRatio,
  sum,
} from "./statistics.ts";

/** `single_small` is the single agent on the small model. */
export const CONTENDERS = [...MODES, "single_small"] as const;
export type Contender = (typeof CONTENDERS)[number];

export interface Trial {
  mode: Contender;
  view: TicketView;
  score: Score;
  /** Of its draft to the agent's reply, when the ticket is from the helpdesk's history. */
  likeness?: Likeness | undefined;
}

/** `share` is null when no row could be judged on it. */
export interface Rate {
  passed: number;
  judged: number;
  share: number | null;
}

/** Calls, tokens and dollars are for one ticket, on average. */
export interface ModeResult {
  mode: Contender;
  tickets: number;
  success: Rate;
  routing: Rate;
  citedAny: Rate;
  foundAny: Rate;
  escalated: Rate;
  /** Of the rows that are no request, those taken for none. */
  noRequest: Rate;
  calls: number | null;
  tokens: number | null;
  tokensByAgent: Record<string, number>;
  usd: number | null;
  estimatedUsd: number | null;
  /** By `estimatedUsd`, over the rows that can be judged: all that they cost, for each that succeeded. */
  usdPerSuccess: number | null;
  /** That over the single agent's, with a 95% interval. */
  usdPerSuccessTimesSingle: Estimate | null;
  estimated: boolean;
  medianSeconds: number | null;
  /** Its tokens over the single agent's on the same rows, with a 95% interval. */
  timesSingle: ReturnType<typeof pairedRatio>;
  /** Only for tickets from the helpdesk's history. */
  againstSent?: AgainstSent;
  failures: { id: string; ref: string; faults: string[] }[];
}

function attemptsOf(trials: readonly Trial[]): Attempt[] {
  return trials.flatMap(({ view, score: { success } }) =>
    success === null ? [] : [{ cost: view.usage.estimatedUsd ?? 0, succeeded: success }],
  );
}

/** Each row holds its trial in every mode, so the modes are always compared on the same tickets. */
export function resultsOf(rows: readonly (readonly Trial[])[], modes: readonly Contender[]): ModeResult[] {
  const trialsIn = (mode: Contender): Trial[] => rows.flat().filter((trial) => trial.mode === mode);
  const single = trialsIn("single");

  return modes.map((mode) => {
    const trials = trialsIn(mode);
    const usages = trials.map(({ view }) => view.usage);
    const rate = (measure: Exclude<keyof Score, "faults">): Rate => {
      const marks = trials.flatMap(({ score }) => score[measure] ?? []).map(Number);
      return { passed: sum(marks), judged: marks.length, share: mean(marks) };
    };
    const isPriced = [...trials, ...single].every(({ view }) => view.usage.estimatedUsd !== null);
    const attempts = attemptsOf(trials);
    const compared = trials.flatMap(({ view, likeness }) => (likeness ? [{ id: view.id, ...likeness }] : []));
    const agents = [...new Set(trials.flatMap(({ view }) => Object.keys(view.usageByAgent)))].sort();
    const tokensOf = (agent: string): number =>
      mean(trials.map(({ view }) => view.usageByAgent[agent]?.tokens ?? 0)) ?? 0;

    return {
      mode,
      tickets: trials.length,
      success: rate("success"),
      routing: rate("routed"),
      citedAny: rate("citedAny"),
      foundAny: rate("foundAny"),
      escalated: rate("escalated"),
      noRequest: rate("noRequest"),
      calls: mean(usages.map(({ calls }) => calls)),
      tokens: mean(usages.map(({ tokens }) => tokens)),
      tokensByAgent: Object.fromEntries(agents.map((agent) => [agent, tokensOf(agent)])),
      usd: usages.some(({ usd }) => usd === null) ? null : mean(usages.map(({ usd }) => usd ?? 0)),
      estimatedUsd: isPriced ? mean(usages.map(({ estimatedUsd }) => estimatedUsd ?? 0)) : null,
      usdPerSuccess: isPriced ? costPerSuccess(attempts) : null,
      usdPerSuccessTimesSingle: isPriced
        ? pairedCostPerSuccess(
            attemptsOf(single).flatMap((other, row) => (attempts[row] ? [[attempts[row], other] as const] : [])),
          )
        : null,
      estimated: usages.some(({ estimated }) => estimated),
      medianSeconds: median(trials.map(({ view }) => view.seconds)),
      timesSingle: pairedRatio(single.map(({ view }, row) => [usages[row]?.tokens ?? 0, view.usage.tokens])),
      ...(compared.length > 0 && { againstSent: againstSent(compared) }),
      failures: trials.flatMap(({ view: { id, ref, specialists }, score: { faults, routed } }) => {
        const misrouted =
          mode === "team" && routed === false ? [`it was routed to ${specialists.join(" and ") || "nobody"}`] : [];
        return faults.length + misrouted.length > 0 ? [{ id, ref, faults: [...faults, ...misrouted] }] : [];
      }),
    };
  });
}
