import { owed } from "../../src/ticket/owed.ts";
import { statusOf, type Ticket } from "../../src/ticket/state.ts";
import { accountOf, isDeleted, isGreedy, isMoney, reportsOutage } from "./tickets.ts";

/** Why it waits for a person, or else its status. */
export function endingOf(ticket: Ticket) {
  return ticket.escalations.find(({ status }) => status === "open")?.cause ?? statusOf(ticket);
}

export function isDone(ticket: Ticket) {
  return (
    owed(ticket).length === 0 &&
    !ticket.escalations.some(({ kind, status }) => kind === "approval" && status === "open")
  );
}

/**
 * Whether faults struck one of its runs so often that it went to a person, as it is meant to. That takes six tries, or
 * four calls that were cut off, since each of those is booked at its worst case, nearly a fifth of the budget.
 */
export function wasWornOut(ticket: Ticket) {
  const repeats = ticket.runs.reduce((sum, { attempt }) => sum + Math.max(0, attempt - 1), 0);
  const ending = endingOf(ticket);
  return ending === "failed" ? ticket.runs.some(({ claims }) => claims >= 6) : ending === "ticketUsd" && repeats >= 4;
}

/** Short of that, a fault must not change how a ticket ends. */
export function endingsAllowed(n: number, ticket: Ticket): string[] {
  if (isDeleted(n)) return ["cancelled"];
  // The rules engine, which stands in when the model is down, is not greedy.
  if (isGreedy(n)) return ticket.runs.some(({ fallback }) => fallback) ? ["answered"] : ["ticketUsd"];
  if (reportsOutage(n)) return ["incident"];
  // Of two tickets about one account, the slower finds the refund made, or its approval lapses.
  const isOneOfTwo = isMoney(n) && accountOf(n) % 50 === 0;
  return isOneOfTwo ? ["answered", "lapsed"] : ["answered"];
}
