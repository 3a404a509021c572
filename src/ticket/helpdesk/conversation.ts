import { useOfDraft } from "../../common/draft-use.ts";
import { isSameData } from "../../common/same-data.ts";
import { isMoneyWaiting } from "../actions/index.ts";
import type { Changes } from "../changes.ts";
import type { RecordConversation } from "../commands.ts";
import { rulesOf } from "../escalations/index.ts";
import {
  actsOnNews,
  HELPDESK_FILES,
  lookAgain,
  mayBeNoRequest,
  type SlackThread,
  setFiles,
  threadOf,
} from "../intake/index.ts";
import { isAside, isUnfinished, openEscalations } from "../lookups.ts";
import { askApproversAgain } from "../plans/index.ts";
import { storable } from "../privacy/index.ts";
import { isClosed, type Ticket } from "../state.ts";
import { HELPDESK_NAMES, type HelpdeskConversation } from "./events.ts";

// What a ticket does when its helpdesk ticket has been read.

/** A helpdesk that posts a card for each change could otherwise do so without end. */
const MAX_LATER_CARDS = 100;

export function recordConversation(changes: Changes, command: RecordConversation, draft: string | undefined): void {
  const { conversation: read, files, reply, isRemark, byTriage } = command;
  const { conversation: was, isStale, cancellation } = changes.ticket;
  if (cancellation !== null || (was && read.readAt < was.readAt)) return;

  // An agent's reply is judged against the draft as it stood, before anything else that has happened changes it.
  if (was && !was.isAnswered && reply) recordReply(changes, reply, draft);
  const hasRequest = was?.latestId !== read.latestId && !isRemark;
  const conversation = { ...read, ...masked(read), ...(was && requestAfter(was, read, hasRequest, changes.ticket)) };
  if (was && !isStale && isSameData({ ...was, readAt: "" }, { ...conversation, readAt: "" })) return;

  const hasNote = conversation.notes.some(({ key }) => !was?.notes.some((known) => known.key === key));
  changes.add({ type: "ConversationRead", conversation, isNews: !byTriage && (hasRequest || hasNote) });
  if (hasRequest) setFiles(changes, HELPDESK_FILES, files);
  if (!conversation.isOpen) {
    if (was?.isOpen ?? true) endAsSolved(changes);
  } else if (hasRequest && !byTriage) {
    // Someone who has taken the ticket over keeps it.
    if (was && changes.ticket.resolution?.text) changes.add({ type: "TicketReopened" });
    if (actsOnNews(changes.ticket)) lookAgain(changes);
  }
  if (!byTriage && (hasRequest || (hasNote && conversation.isOpen))) askApproversAgain(changes);
}

/** Thanks leave the request as it was. While money waits, a new message adds to the request that the money is for. */
function requestAfter(
  was: HelpdeskConversation,
  read: HelpdeskConversation,
  hasRequest: boolean,
  ticket: Ticket,
): Partial<HelpdeskConversation> {
  const { text, earlier, latest } = was;
  const isAnswered = was.isAnswered || read.isAnswered;
  if (!hasRequest) return { text, earlier, latest, isAnswered };
  return isMoneyWaiting(ticket) && read.earlier !== earlier
    ? { text: storable(`${text}\n\n${read.latest}`), earlier }
    : {};
}

function masked({ text, latest, earlier, company, notes }: HelpdeskConversation): Partial<HelpdeskConversation> {
  const internal = notes.map((note) => ({ ...note, value: storable(note.value) }));
  return {
    text: storable(text),
    latest: storable(latest),
    earlier: storable(earlier),
    company: storable(company),
    notes: internal,
  };
}

function recordReply(
  changes: Changes,
  { id: messageId, text }: NonNullable<RecordConversation["reply"]>,
  draft: string | undefined,
): void {
  const { ticket } = changes;
  if (ticket.sent.some((one) => one.messageId === messageId)) return;

  const isHandedOver = openEscalations(ticket).some(
    (open) => open.kind === "handover" && rulesOf(open).followsFindings,
  );
  const judged = draft === undefined ? null : useOfDraft(draft, text);
  changes.add({ type: "ReplySent", messageId, text: storable(text), draft: judged, isOffered: isHandedOver });
}

/** Closes whatever waited, except money that has been approved. A person who has asked for it can still have it looked into. */
function endAsSolved(changes: Changes): void {
  const { ticket } = changes;
  const isWanted = ticket.confirmedBy !== null && ticket.triaged === null;
  if (isClosed(ticket) || isWanted || !ticket.helpdesk) return;

  const { system } = ticket.helpdesk;
  const reason = `It was solved in ${HELPDESK_NAMES[system]}.`;
  changes.add(
    mayBeNoRequest(ticket)
      ? { type: "TakenForNoRequest", what: "solved" }
      : { type: "TicketResolved", by: system, resolution: reason },
  );
  changes.withdrawRuns((run) => isUnfinished(run) && !isAside(run), reason);
  changes.withdrawEscalations((escalation) => !rulesOf(escalation).survivesClosing, reason);
}

export function missConversation(changes: Changes, reason: string, mayPass: boolean): void {
  const { whyUnread, isStale } = changes.ticket;
  if (whyUnread !== reason || isStale !== mayPass) changes.add({ type: "ConversationMissed", reason, mayPass });
}

export function repeatCard(changes: Changes, thread: SlackThread): void {
  const { laterCards } = changes.ticket;
  const isKnown = [threadOf(changes.ticket), ...laterCards].some((known) => isSameData(known, thread));
  if (!isKnown && laterCards.length < MAX_LATER_CARDS) changes.add({ type: "CardRepeated", thread });
}
