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

/** A fault must not change how a ticket ends. */
export function endingsAllowed(n: number): string[] {
  if (isDeleted(n)) return ["cancelled"];
  if (isGreedy(n)) return ["ticketUsd"];
  if (reportsOutage(n)) return ["incident"];
  // Of two tickets about one account, the slower finds the refund made, or its approval lapses.
  const isOneOfTwo = isMoney(n) && accountOf(n) % 50 === 0;
  return isOneOfTwo ? ["answered", "lapsed"] : ["answered"];
}
