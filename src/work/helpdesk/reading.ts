import { searcherFor } from "../../agents/retrieval.ts";
import { understandByCode } from "../../agents/routing/replies.ts";
import type { Team } from "../../agents/team.ts";
import { RetryLater, SetupError } from "../../common/errors.ts";
import { clipped, oneLine } from "../../common/words.ts";
import type { HelpdeskMessage, HelpdeskTicket } from "../../connectors/helpdesk/helpdesk.ts";
import { latestRequest } from "../../connectors/helpdesk/latest-request.ts";
import type { Command, RecordConversation } from "../../ticket/commands.ts";
import { HELPDESK_NAMES, type HelpdeskConversation } from "../../ticket/helpdesk/index.ts";
import type { Attachment } from "../../ticket/intake/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import type { Services } from "../services.ts";

// Turns a helpdesk ticket into what a Backline ticket keeps of it.

/** Of each, the latest words are kept. Together they leave a thread's replies room within a ticket's limit. */
const MOST = { request: 120_000, earlier: 30_000, note: 2_000, notes: 10, files: 20 };

/** Reads the ticket's helpdesk ticket, and records it or why it cannot be had. It throws only what may pass. */
export async function readConversation(
  { ticketId, ticket, byTriage = false }: { ticketId: number; ticket: Ticket; byTriage?: boolean },
  { tickets, team, tellOperator }: Services,
  signal?: AbortSignal,
): Promise<Ticket> {
  const { helpdesk: link, conversation: known } = ticket;
  const { helpdesk } = (await team()).connectors;
  const submit = async (command: Command): Promise<Ticket> =>
    (await tickets.submit(ticketId, command))?.ticket ?? ticket;
  if (!link) return ticket;
  if (helpdesk?.system !== link.system)
    return submit({
      type: "MissConversation",
      reason: "Backline is no longer connected to that helpdesk.",
      mayPass: false,
    });

  const name = HELPDESK_NAMES[link.system];
  const readAt = new Date().toISOString();
  const found = await helpdesk.read(link.id, signal).catch(async (cause) => {
    signal?.throwIfAborted();
    if (cause instanceof SetupError) await tellOperator(cause.message);
    await submit({
      type: "MissConversation",
      reason: `${name} did not answer. Backline will try again.`,
      mayPass: true,
    });
    throw cause instanceof RetryLater
      ? cause
      : new RetryLater(`${name} cannot be read.`, { cause, retryAfterMs: 60_000 });
  });
  if (!found) return submit({ type: "MissConversation", reason: `${name} has no such ticket.`, mayPass: false });

  const command: RecordConversation = {
    type: "RecordConversation",
    conversation: { ...conversationOf(found, name), readAt },
    files: filesOf(found),
    reply: known ? agentsReply(messagesAfter(known.latestId, found)) : undefined,
    isRemark:
      known !== null && (await isRemark(messagesAfter(known.latestId, found).filter(isCustomers), await team())),
    byTriage,
  };
  // A shadow is told of the reply too, so that both drafts are measured against it. It follows nothing else.
  const shadow = command.reply && (await tickets.load(-ticketId));
  if (shadow?.conversation && !shadow.conversation.isAnswered)
    await tickets.submit(-ticketId, { ...command, conversation: { ...shadow.conversation, isAnswered: true, readAt } });
  return submit(command);
}

function conversationOf(found: HelpdeskTicket, name: string): Omit<HelpdeskConversation, "readAt"> {
  const { number, subject, requester, organisation, isOpen, url } = found;
  const { request: unanswered, notes } = latestRequest(found);
  // When an agent has had the last word, the request is what they answered.
  const upToCustomer = found.messages.slice(0, found.messages.findLastIndex(isCustomers) + 1);
  const { request, earlier } = latestRequest({ messages: upToCustomer });
  const words = request.map(({ text }) => text).join("\n\n");
  const before = earlier
    .map(({ from, text }) => `${from === "customer" ? "Customer" : "Support"}: ${text}`)
    .join("\n\n");
  // A subject is left over from the first message, so after a reply it is marked as an email's would be.
  const isReply = earlier.some(({ from }) => from === "agent");
  const head = [
    subject && `Subject: ${isReply ? "Re: " : ""}${oneLine(subject, 300)}`,
    requester.email && `From: ${requester.email}`,
  ];
  return {
    number,
    text: `${head.filter(Boolean).join("\n")}\n\n${words.slice(-MOST.request)}`.trim(),
    latest: clipped(request.at(-1)?.text ?? "", MOST.note),
    ...(requester.email && { requesterEmail: requester.email }),
    latestId: request.at(-1)?.id ?? "",
    earlier: before.slice(-MOST.earlier),
    company: oneLine(organisation ?? requester.name, 200),
    notes: notes.slice(-MOST.notes).map(({ id, text }) => {
      const value = `A private note says: ${clipped(text, MOST.note)}`;
      return { key: `note:${id}`, value, source: `note:${id}`, title: `Private note in ${name}`, url, internal: true };
    }),
    isOpen,
    isAnswered: unanswered.length === 0 && request.length > 0,
    isCutShort: found.isCutShort || words.length > MOST.request || before.length > MOST.earlier,
  };
}

function isCustomers({ from, isPrivate }: HelpdeskMessage): boolean {
  return from === "customer" && !isPrivate;
}

/** The customer's, newest first, since only the first few are read. */
function filesOf({ messages }: HelpdeskTicket): Attachment[] {
  const files = messages
    .filter(isCustomers)
    .toReversed()
    .flatMap(({ attachments }) => attachments);
  return files
    .slice(0, MOST.files)
    .map(({ id, name, ...file }) => ({ id, name, source: { kind: "helpdesk", ...file } }));
}

function messagesAfter(messageId: string, { messages }: HelpdeskTicket): HelpdeskMessage[] {
  return messages.slice(messages.findIndex(({ id }) => id === messageId) + 1);
}

function agentsReply(messages: readonly HelpdeskMessage[]): RecordConversation["reply"] {
  const reply = messages.find(({ from, isPrivate, isOurs }) => from === "agent" && !isPrivate && !isOurs);
  return reply && { id: reply.id, text: reply.text };
}

async function isRemark(messages: readonly HelpdeskMessage[], team: Team): Promise<boolean> {
  if (messages.length === 0 || messages.some(({ attachments }) => attachments.length > 0)) return false;
  const searcher = await searcherFor(team);
  const read = await Promise.all(messages.map((message) => understandByCode(message, [], searcher)));
  return read.every(({ kind, isHarmless }) => kind === "remark" && isHarmless);
}
