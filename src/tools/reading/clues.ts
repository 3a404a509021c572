import { createRequire } from "node:module";
import { emailsIn, withoutEmails } from "../../common/emails.ts";
import { domainOf, isAt, isServiceMailbox } from "./mailboxes.ts";
import { type Addresses, type Message, readMessage } from "./message.ts";

/** What in a ticket may lead to its customer, without anything that leads to the desk itself. */
export interface TicketClues {
  /** Surest first: the writer and what they wrote, then those in copy, then signatures and history. */
  exact: { emails: string[]; ids: string[] }[];
  /** The company domains of the writer and of addresses in the request, or else of those in copy. */
  domains: string[];
  /** Where a company's name may stand: everything but history and addresses. */
  words: string;
  isOwn(address: string): boolean;
}

/** Ids differ between billing systems, so any word with a digit or an underscore may be one. */
const WORD = /[\p{L}\p{N}](?:[\w-]*[\p{L}\p{N}])?/gu;
const MAX_CLUES = 50;
const MAX_DOMAINS = 10;

const require = createRequire(import.meta.url);

const FREE_MAIL = new Set<string>([
  ...require("email-providers/all.json"),
  // The list lacks these.
  ...["duck.com", "fastmail.com", "tuta.com", "tutanota.com"],
]);

export function cluesIn(texts: readonly string[], ownDomains: readonly string[]): TicketClues {
  const messages = texts.map(readMessage);
  const desk = new Set(messages.flatMap(({ addresses }) => deskAddresses(addresses, ownDomains)));
  const deskDomains = new Set([...desk].map(domainOf).filter((domain) => !FREE_MAIL.has(domain)));
  const isOwn = (address: string): boolean =>
    desk.has(address) || deskDomains.has(domainOf(address)) || isAt(address, ownDomains);

  const level = (of: (message: Message) => string[]) => {
    const text = messages.flatMap(of).join("\n");
    const emails = emailsIn(text).filter((email) => !isOwn(email));
    return { emails: emails.slice(0, MAX_CLUES), ids: possibleIds(text) };
  };
  const written = level(({ addresses: { from, replyTo }, subject, isReply, request }) => [
    ...(replyTo.some((address) => !isOwn(address)) ? replyTo : from),
    isReply ? "" : (subject ?? ""),
    request,
  ]);
  const copied = level(({ addresses: { from, cc, to } }) => [...from, ...cc, ...to]);
  const companies = ({ emails }: typeof written): string[] =>
    [...new Set(emails.map(domainOf))].filter((domain) => !FREE_MAIL.has(domain)).slice(0, MAX_DOMAINS);

  return {
    exact: [written, copied, level(({ context }) => [context])],
    domains: companies(written).length > 0 ? companies(written) : companies(copied),
    words: withoutEmails(messages.map(ownWords).join("\n")),
    isOwn,
  };
}

/** The addresses that an email shows to be the desk's: where it was sent, and the colleague who forwarded it. */
function deskAddresses({ from, replyTo, to, cc, forwardedBy }: Addresses, ownDomains: readonly string[]): string[] {
  const isElsewhere = (address: string): boolean => !from.some((sender) => domainOf(sender) === domainOf(address));
  const colleagues = from.some((sender) => isAt(sender, ownDomains)) ? [] : forwardedBy.filter(isElsewhere);
  const recipients = [...to, ...cc];
  if (recipients.some((address) => isAt(address, ownDomains))) return colleagues;

  // A customer may write to a colleague of theirs, with the desk beside them or in copy.
  const mayBeTheirs = recipients.length > 1 && replyTo.length === 0;
  const sentTo = to.find(isServiceMailbox) ?? to.find((address) => !mayBeTheirs || isElsewhere(address));
  return sentTo ? [...colleagues, sentTo] : colleagues;
}

function possibleIds(text: string): string[] {
  const idLike = (withoutEmails(text).match(WORD) ?? []).filter((word) => word.length >= 5 && /[\d_]/.test(word));
  // Bare numbers go last, so that a pasted list of orders cannot crowd out an invoice id.
  return [...new Set([...idLike.filter((word) => /\D/.test(word)), ...idLike])].slice(0, MAX_CLUES);
}

function ownWords({ request, context, history }: Message): string {
  const quoted = new Set(history.split("\n"));
  const around = context.split("\n").filter((line) => !quoted.has(line) && !line.startsWith("[Forwarded "));
  return [request, ...around].join("\n");
}
