import { z } from "zod";
import { boardOf, countNewFacts } from "../facts/index.ts";
import { isDelegation } from "../lookups.ts";
import type { Run, RunOutcome } from "../runs/index.ts";
import type { Ticket } from "../state.ts";
import type { Limits, SpendLimit } from "./limits.ts";

export type Admission<Reason> = { admitted: true } | { admitted: false; reason: Reason };

export const Denial = z.enum(["budget_spent", "no_progress"]);
export type Denial = z.infer<typeof Denial>;

export function delegationsThisRound({ runs, round }: Ticket): number {
  return runs.filter((run) => isDelegation(run) && !run.redo && run.round === round).length;
}

/** A plan is admitted whole or not at all, so `tasks` is its size. */
export function admitDelegations(ticket: Ticket, tasks: number): Admission<Denial> {
  const { limits } = ticket;
  if (delegationsThisRound(ticket) + tasks > limits.delegations) return { admitted: false, reason: "budget_spent" };
  if (ticket.emptyInARow >= limits.noProgress) return { admitted: false, reason: "no_progress" };
  return { admitted: true };
}

/** Whether a delegation that is finishing found a new fact. Undefined when it does not count either way. */
export function madeProgress(ticket: Ticket, run: Run, outcome: RunOutcome): boolean | undefined {
  if (!isDelegation(run) || outcome.kind === "over_budget" || outcome.kind === "skipped") return undefined;
  return outcome.kind === "reported" && countNewFacts(boardOf(ticket), outcome.report.facts) > 0;
}

export function microUsdOf(usd: number): number {
  return Math.round(usd * 1e6);
}

/** Amounts are in millionths of a dollar, and include what calls in flight have reserved. The store checks the day's limit. */
export function admitModelCall(
  spent: { calls: number; ticketMicroUsd: number },
  worstCaseMicroUsd: number,
  limits: Limits,
): Admission<SpendLimit> {
  if (spent.calls >= limits.calls) return { admitted: false, reason: "calls" };
  const tooDear = worstCaseMicroUsd > 0 && spent.ticketMicroUsd + worstCaseMicroUsd > microUsdOf(limits.ticketUsd);
  return tooDear ? { admitted: false, reason: "ticketUsd" } : { admitted: true };
}
