import type { Denial } from "./escalation.ts";
import type { Limits, SpendLimit } from "./limits.ts";
import { isDelegation } from "./runs.ts";
import type { Ticket } from "./state.ts";

export type Admission<Reason> = { admitted: true } | { admitted: false; reason: Reason };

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

export function microUsdOf(usd: number): number {
  return Math.round(usd * 1e6);
}

/** Money is in millionths of a dollar, and includes what calls in flight have reserved. The day's limit is the store's to hold. */
export function admitCall(
  spent: { calls: number; ticketMicroUsd: number },
  worstCaseMicroUsd: number,
  limits: Limits,
): Admission<SpendLimit> {
  if (spent.calls >= limits.calls) return { admitted: false, reason: "calls" };
  const tooDear = worstCaseMicroUsd > 0 && spent.ticketMicroUsd + worstCaseMicroUsd > microUsdOf(limits.ticketUsd);
  return tooDear ? { admitted: false, reason: "ticketUsd" } : { admitted: true };
}

/** Runs that overlap count once, and time in a queue does not count. */
export function workingMs({ worked }: Ticket): number {
  let used = 0;
  let countedUpTo = 0;
  for (const [from, to] of worked.toSorted(([a], [b]) => a - b)) {
    used += Math.max(0, to - Math.max(from, countedUpTo));
    countedUpTo = Math.max(countedUpTo, to);
  }
  return used;
}

export function workingMsLeft(ticket: Ticket): number {
  return Math.max(0, Math.round(ticket.limits.minutes * 60_000) - workingMs(ticket));
}
