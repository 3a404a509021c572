import { snippetsOn, type Ticket } from "../../ticket/state.ts";
import { withoutEmails } from "../../ticket/words.ts";
import { type Message, readMessage } from "../../tools/reading/message.ts";

/** Mentions, and the lines that stand for attached files. */
const SLACK_MARKS = /(?<!\S)@[UWS][A-Z0-9]{4,}\b|^\[Attached: .*\]$/gm;

/** What a ticket asks, without signatures, history and addresses. */
export interface Request {
  /** The post's own words. */
  post: string;
  /** Those of each reply that said something. */
  replies: string[];
  /** The post's headers show that a machine sent it. */
  automatic: boolean;
}

export function requestOf(ticket: Ticket): Request {
  const post = readMessage(ticket.text);
  const withFiles = (words: string, ts: string | null): string =>
    [words, ...snippetsOn(ticket, ts)].join("\n\n").trim();
  return {
    post: withFiles(wordsToSearch(post), null),
    replies: ticket.followUps
      .filter(({ substantive }) => substantive)
      .map(({ text, ts }) => withFiles(wordsToSearch(readMessage(text)), ts))
      .filter(Boolean),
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
