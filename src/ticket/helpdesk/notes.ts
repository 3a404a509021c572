import { isProposal } from "../actions/index.ts";
import type { Changes } from "../changes.ts";
import { deliveryProgress } from "../delivery/index.ts";
import { isUnsettled } from "../escalations/index.ts";
import { isClosed, statusOf, type Ticket } from "../state.ts";
import type { Answer } from "../views/index.ts";
import type { PlannedNote } from "./events.ts";

// Which private notes a helpdesk ticket is to get: one for each answer, and one for each approval whose actions have ended.

const MAX_NOTES = 30;

export function planNotes(changes: Changes, answer: () => Answer): void {
  const { ticket } = changes;
  const { conversation, notes, remedies, destinations } = ticket;
  const isWanted = destinations.some(({ kind }) => kind === "helpdesk") && conversation && !ticket.erased;
  if (!isWanted || notes.length >= MAX_NOTES || statusOf(ticket) === "working") return;

  const { draft, partialDraft, findings } = answer();
  const says = JSON.stringify([
    conversation.latest,
    draft ?? partialDraft ?? findings.flatMap(({ facts }) => facts.map(({ key }) => key)),
  ]);
  for (const { escalationId: receiptFor, steps } of remedies) {
    // A refund that fails after it has gone through gets a second receipt.
    const key = ["note", receiptFor, ...steps.flatMap(({ result }) => result?.status ?? [])].join("-");
    const hasResult = steps.some(({ result }) => result);
    if (hasResult && !notes.some((note) => note.key === key))
      changes.add({ type: "NotePlanned", key, receiptFor, says });
  }

  // A handover for failed money has its receipt, and says nothing new about the answer.
  // Once an agent has replied, only a decision is still worth a note.
  const isAnswered = conversation.isAnswered && !ticket.escalations.findLast(isProposal)?.decided;
  const isOver = isClosed(ticket) || isAnswered || isUnsettled(ticket);
  const isNew = changes.ticket.notes.at(-1)?.says !== says && (draft !== null || findings.length > 0);
  if (!isOver && isNew) changes.add({ type: "NotePlanned", key: `note-${changes.ticket.notes.length + 1}`, says });
}

/** A note shows the ticket as it is when it is written, so it waits for work to end, and only the latest answer's is written. */
export function notesOwed(ticket: Ticket): PlannedNote[] {
  if (ticket.notes.length === 0 || statusOf(ticket) === "working") return [];
  return ticket.notes.filter((note) => {
    const { shown } = deliveryProgress(ticket, note.key);
    return shown === 0 && (note.receiptFor !== undefined || (note === ticket.notes.at(-1) && !isClosed(ticket)));
  });
}

export function isHelpdeskWorkOwed(ticket: Ticket): boolean {
  const isFollowed = ticket.source.kind === "slack" && ticket.cancellation === null;
  return (isFollowed && ticket.isStale) || notesOwed(ticket).length > 0;
}
