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

/** Money is in millionths of a dollar, and includes what calls in flight have reserved. */
export interface Spent {
  calls: number;
  ticketMicroUsd: number;
  dayMicroUsd: number;
}

export function admitCall(spent: Spent, worstCaseMicroUsd: number, limits: Limits): Admission<SpendLimit> {
  const exceeds = (microUsd: number, usd: number): boolean =>
    worstCaseMicroUsd > 0 && microUsd + worstCaseMicroUsd > Math.round(usd * 1e6);

  if (spent.calls >= limits.calls) return { admitted: false, reason: "calls" };
  if (exceeds(spent.ticketMicroUsd, limits.ticketUsd)) return { admitted: false, reason: "ticketUsd" };
  if (exceeds(spent.dayMicroUsd, limits.dayUsd)) return { admitted: false, reason: "dayUsd" };
  return { admitted: true };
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
