import { withoutEmails } from "../../common/emails.ts";
import { snippetsOn, wholeText } from "../../ticket/intake/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import { type Message, readMessage } from "../../tools/reading/message.ts";

/** Mentions, and the lines that stand for attached files. */
const SLACK_MARKS = /(?<!\S)@[UWS][A-Z0-9]{4,}\b|^\[Attached: .*\]$/gm;

/** What a ticket asks, without signatures, history and addresses. */
export interface TicketRequest {
  /** The post's own words. */
  post: string;
  /** Those of each reply that said something. */
  replies: string[];
  /** Those that triage has yet to read. After an edit, that is all of them. */
  unread: string[];
  /** The post's headers show that a machine sent it. */
  automatic: boolean;
}

export function requestOf(ticket: Ticket): TicketRequest {
  const post = readMessage(ticket.text);
  const withFiles = (words: string, ts: string | null): string =>
    [words, ...snippetsOn(ticket, ts)].join("\n\n").trim();
  const read = ticket.triaged !== null && wholeText(ticket).startsWith(ticket.triaged) ? ticket.triaged : "";
  const replies = ticket.followUps
    .filter(({ substantive }) => substantive)
    .map(({ text, ts }) => ({ words: withFiles(wordsToSearch(readMessage(text)), ts), isRead: read.includes(text) }))
    .filter(({ words }) => words !== "");
  return {
    post: withFiles(wordsToSearch(post), null),
    replies: replies.map(({ words }) => words),
    unread: replies.flatMap(({ words, isRead }) => (isRead ? [] : [words])),
    automatic: post.automatic,
  };
}

/** A new email's subject is part of its question. A reply's is left over from an earlier one. */
export function wordsToSearch({ subject, isReply, request }: Message): string {
  const words = subject && !isReply && !request.includes(subject) ? `${subject} - ${request}` : request;
  return withoutEmails(words.replace(SLACK_MARKS, ""))
    .replace(/\(\s*\)|<\s*>/g, "")
    .replace(/^[\s:,-]+/, "");
}
