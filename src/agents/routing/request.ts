import { withoutEmails } from "../../common/emails.ts";
import { idsIn } from "../../common/ids.ts";
import { agentsWords, snippetsOn, wholeText } from "../../ticket/intake/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import { type Message, readMessage } from "../../tools/reading/message.ts";

/** Mentions, and the lines that stand for attached files. */
const SLACK_MARKS = /(?<!\S)@[UWS][A-Z0-9]{4,}\b|^\[Attached: .*\]$/gm;

/** A post with more ids is a pasted list, which no reply corrects. */
const MAX_IDS = 10;

/** What a ticket asks, without signatures, history and addresses. */
export interface TicketRequest {
  /** The post's own words. */
  post: string;
  /** Those of each reply that said something. */
  replies: string[];
  /** What came before it in its helpdesk ticket. */
  earlier: string;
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
    post: replies.reduce((text, { words }) => withIdsCorrected(text, words), withFiles(wordsToSearch(post), null)),
    replies: [...agentsWords(ticket), ...replies.map(({ words }) => words)],
    earlier: withoutEmails(ticket.conversation?.earlier ?? ""),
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

/** When the post and a reply each give one id of a kind, as INV-3031 and INV-3030, the reply's takes the post's place. */
function withIdsCorrected(post: string, reply: string): string {
  const prefixOf = (id: string): string | undefined => /^[a-z]+[-_]/.exec(id)?.[0];
  const [earlier, later] = [idsIn(post), idsIn(reply)];
  if (later.length === 0 || earlier.length > MAX_IDS) return post;

  return post.replace(/[\w-]+/g, (word) => {
    const id = word.toLowerCase();
    if (!earlier.includes(id)) return word;
    const alike = (ids: readonly string[]): string[] =>
      ids.filter((other) => other !== id && prefixOf(other) === prefixOf(id));
    const [replacement, another] = alike(later);
    return replacement && !another && alike(earlier).length === 0 ? replacement : word;
  });
}
