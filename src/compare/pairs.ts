import type { FirstPass } from "../ticket/budget/index.ts";
import {
  type Attempt,
  costPerSuccess,
  type Estimate,
  mean,
  pairedCostPerSuccess,
  pairedDifference,
  pairedRatio,
} from "./statistics.ts";
import type { Summary } from "./summary.ts";

/** One ticket, run both ways. */
export interface Pair {
  openedAt: string;
  team: FirstPass;
  single: FirstPass;
}

export interface Dropped {
  openedAt: string;
  why: NonNullable<FirstPass["spoiled"]> | "unfinished" | "engine" | "no_request";
}

export interface Measure {
  team: number | null;
  single: number | null;
  /** Team over single, or for `answered` team less single. */
  contrast: Estimate | null;
}

export interface Comparison {
  n: number;
  /** In the report's `unit`. */
  cost: Measure;
  /** The same for each ticket that was answered, so that giving up does not look cheap. */
  costPerAnswer: Measure;
  calls: Measure;
  seconds: Measure;
  answered: Measure;
}

export type Unit = "usd" | "tokens";

export function pairUp(summaries: readonly Summary[]): { pairs: Pair[]; dropped: Dropped[] } {
  const byId = new Map(summaries.map((summary) => [summary.id, summary]));
  // Estimates and real usage do not add up, so only the engine that the desk now runs counts.
  const engine = summaries.findLast(({ shadowOf }) => shadowOf !== null)?.engine;
  const pairs: Pair[] = [];
  const dropped: Dropped[] = [];
  for (const shadow of summaries) {
    const live = shadow.shadowOf === null ? undefined : byId.get(shadow.shadowOf);
    if (!live) continue;

    const { openedAt, firstPass: ours, actedAt } = live;
    const theirs = shadow.firstPass;
    // A shadow that read the account after a refund was given a different problem.
    const why =
      ours?.spoiled ?? theirs?.spoiled ?? (theirs && actedAt !== undefined && actedAt < theirs.at ? "changed" : null);
    if (live.engine !== engine) dropped.push({ openedAt, why: "engine" });
    else if (shadow.noRequest) dropped.push({ openedAt, why: "no_request" });
    else if (why || !ours || !theirs) dropped.push({ openedAt, why: why ?? "unfinished" });
    else
      pairs.push(
        shadow.mode === "single" ? { openedAt, team: ours, single: theirs } : { openedAt, team: theirs, single: ours },
      );
  }
  return { pairs, dropped };
}

/** Dollars when every ticket has a price, real or estimated, and otherwise tokens, which every ticket has. */
export function unitOf(pairs: readonly Pair[]): Unit {
  return pairs.length > 0 && pairs.every(({ single, team }) => single.usage.estimatedUsd && team.usage.estimatedUsd)
    ? "usd"
    : "tokens";
}

export function compare(pairs: readonly Pair[], unit: Unit): Comparison {
  const means = (of: (pass: FirstPass) => number): Omit<Measure, "contrast"> => ({
    team: mean(pairs.map(({ team }) => of(team))),
    single: mean(pairs.map(({ single }) => of(single))),
  });
  const ratio = (of: (pass: FirstPass) => number): Measure => ({
    ...means(of),
    contrast: pairedRatio(pairs.map(({ team, single }) => [of(team), of(single)])),
  });
  const costOf = ({ usage }: FirstPass): number => (unit === "usd" ? (usage.estimatedUsd ?? 0) : usage.tokens);
  const attempt = (pass: FirstPass): Attempt => ({ cost: costOf(pass), succeeded: pass.answered });
  return {
    n: pairs.length,
    cost: ratio(costOf),
    costPerAnswer: {
      team: costPerSuccess(pairs.map(({ team }) => attempt(team))),
      single: costPerSuccess(pairs.map(({ single }) => attempt(single))),
      contrast: pairedCostPerSuccess(pairs.map(({ team, single }) => [attempt(team), attempt(single)])),
    },
    calls: ratio(({ usage }) => usage.calls),
    seconds: ratio(({ seconds }) => seconds),
    answered: {
      ...means(({ answered }) => Number(answered)),
      contrast: pairedDifference(pairs.map(({ team, single }) => [team.answered, single.answered])),
    },
  };
}

/** A smaller difference in nearness is chance. */
const SAME_NEARNESS = 0.05;

/** For each reply that an agent sent when both sides had a draft: whose was nearer to it. */
export function nearerDrafts(summaries: readonly Summary[]): ("team" | "single" | "neither")[] {
  const byId = new Map(summaries.map((summary) => [summary.id, summary]));
  return summaries.flatMap(({ shadowOf, mode, drafts }) =>
    drafts.flatMap(({ messageId, nearness }) => {
      const live =
        shadowOf === null ? undefined : byId.get(shadowOf)?.drafts.find((one) => one.messageId === messageId);
      if (!live) return [];
      if (Math.abs(nearness - live.nearness) < SAME_NEARNESS) return "neither";
      const isShadowNearer = nearness > live.nearness;
      return isShadowNearer === (mode === "single") ? "single" : "team";
    }),
  );
}
