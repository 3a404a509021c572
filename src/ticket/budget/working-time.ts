import type { Ticket } from "../state.ts";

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
