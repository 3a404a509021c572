import type { Changes } from "../changes.ts";
import { isAside } from "../lookups.ts";
import type { Ticket } from "../state.ts";
import { slackSourceOf } from "./source.ts";

export const NON_REQUESTS = ["automatic", "solved", "thanks", "chatter"] as const;
export type NonRequest = (typeof NON_REQUESTS)[number];

/** Each follows "taken for". */
export const NON_REQUEST_WORDS: Record<NonRequest, string> = {
  automatic: "an automatic reply",
  solved: "a notice that it is solved",
  thanks: "a thank-you",
  chatter: "office chatter",
};

/** False once a person has said that it is a ticket, or it has had a plan, any work or a call for a person. */
export function mayBeNoRequest(ticket: Ticket): boolean {
  const byShortcut = slackSourceOf(ticket)?.repliesFrom !== undefined;
  if (ticket.confirmedBy !== null || byShortcut || ticket.plan || ticket.incident) return false;
  return (
    ticket.triaged === null &&
    ticket.escalations.length === 0 &&
    ticket.runs.every((run) => run.kind === "triage" || isAside(run))
  );
}

/** It was taken for no request, and its message is still there to be made a ticket. */
export function isRevivable({ noRequest, cancellation, erased }: Ticket): boolean {
  return noRequest !== null && cancellation === null && erased === null;
}

export function endAsNoRequest(changes: Changes, what: NonRequest): void {
  // An app's edit does not interrupt triage, so this verdict may be on words that have since changed.
  if (changes.ticket.edits > changes.ticket.editsBeforeTriage)
    restartTriage(changes, "The message was edited meanwhile.");
  else changes.add({ type: "TakenForNoRequest", what });
}

/** Does nothing to a ticket that was not taken for no request. */
export function revive(changes: Changes): void {
  if (isRevivable(changes.ticket)) changes.add({ type: "TicketRevived" });
}

/** A person's word also counts while triage is at work, as when a reply revived the ticket just before their click. */
export function treatAsTicket(changes: Changes, by: string): void {
  const { ticket } = changes;
  if (ticket.cancellation !== null || ticket.resolution !== null || !mayBeNoRequest(ticket)) return;

  changes.add({ type: "TicketConfirmed", by });
  revive(changes);
  changes.add({ type: "RoundStarted" });
  restartTriage(changes, "A person said that this is a ticket.");
}

export function restartTriage(changes: Changes, reason: string): void {
  changes.withdrawRuns(({ kind }) => kind === "triage", reason);
  changes.queueTriage();
}
