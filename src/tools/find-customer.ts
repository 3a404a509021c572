import pMap from "p-map";
import { formatDay, type TimeZone } from "../common/dates.ts";
import { emailsIn } from "../common/emails.ts";
import { idsIn } from "../common/ids.ts";
import { oneLine } from "../common/words.ts";
import type { Account, BillingConnector } from "../connectors/records.ts";
import { formatMoney, hasEnded } from "../ticket/actions/index.ts";
import type { Customer, CustomerMatch, Guess } from "../ticket/intake/index.ts";
import { agentsWords, customerOf, snippetsOn, type ThreadReply } from "../ticket/intake/index.ts";
import { masked } from "../ticket/privacy/index.ts";
import type { Ticket } from "../ticket/state.ts";
import { cluesIn, type TicketClues } from "./reading/clues.ts";
import { namesIn } from "./reading/company-names.ts";
import { domainOf } from "./reading/mailboxes.ts";

/** A question offers ten choices, and one is "None of these". */
const MAX_CHOICES = 9;

/** How many of the latest replies are each tried for a customer of their own. */
const REPLIES_TRIED = 3;

/** The post, each reply that said something, and their text files. Apart, so that one's history cannot hide the next. */
function textsOf(ticket: Ticket): string[] {
  const replies = ticket.followUps.filter(({ substantive }) => substantive);
  return [
    ticket.text,
    ...agentsWords(ticket),
    ...replies.map(({ text }) => text),
    ...[null, ...replies.map(({ ts }) => ts)].flatMap((ts) => snippetsOn(ticket, ts)),
  ];
}

/** A reply that gives an account's email or id corrects all before it. One that only names another company raises the question. */
export async function customerOfTicket(
  ticket: Ticket,
  lookUp: (texts: readonly string[]) => Promise<CustomerMatch>,
): Promise<CustomerMatch> {
  const known = customerOf(ticket);
  const hasClue = ({ text }: ThreadReply): boolean => emailsIn(text).length + idsIn(text).length > 0;
  const replies = ticket.followUps.filter(({ substantive }) => substantive);
  const tried = replies.filter((reply) => hasClue(reply) || (known && reply === replies.at(-1))).slice(-REPLIES_TRIED);
  for (const { text, ts } of tried.toReversed()) {
    const match = await lookUp([text]);
    if (match.status !== "found" && match.status !== "several") continue;
    if (match.status === "found" && !match.guessedFrom) return match;

    const others = (match.status === "found" ? [match.customer] : match.candidates).filter(
      ({ id }) => id !== known?.id,
    );
    if (known && others.length > 0) return { status: "several", candidates: [...others, known], namedIn: ts };
  }

  const match = await lookUp(textsOf(ticket));
  const { conversation, postText } = ticket;
  if (!conversation || match.status === "several") return match;
  if (match.status === "found") {
    const requester = await lookUp([conversation.requesterEmail ?? "", ...agentsWords(ticket)]);
    const isTheirs = customerOf({ customer: requester })?.id === match.customer.id;
    return isTheirs || match.guessedFrom ? match : { ...match, guessedFrom: "mention" };
  }
  // The helpdesk's other words are weaker clues, since an agent's own address is among them.
  return lookUp([ticket.text, conversation.company, conversation.earlier, postText ?? ""]);
}

/** Throws when the lookup fails. */
export async function findCustomer(
  texts: string | readonly string[],
  billing: BillingConnector | undefined,
  ownDomains: readonly string[] = [],
  timeZone?: TimeZone,
): Promise<CustomerMatch> {
  if (!billing) return { status: "no_records" };

  const clues = cluesIn([texts].flat(), ownDomains);
  const exact = await exactMatches(clues, billing);
  const { accounts, guessedFrom } = exact.length > 0 ? { accounts: exact } : await guesses(clues, billing);
  const guess = guessedFrom && { guessedFrom };

  const [account, ...others] = accounts;
  if (others.length > 0)
    return { status: "several", candidates: await described(accounts, billing, timeZone), ...guess };
  if (account) {
    const customer = guess ? withDetails(account, []) : { id: account.id, name: account.name };
    return { status: "found", customer, ...guess };
  }
  const named = clues.exact.some(
    ({ emails, ids }) => emails.length > 0 || ids.some((id) => /^[a-z]+[-_]\w*\d|^cus_/i.test(id)),
  );
  return { status: named ? "unknown" : "unnamed" };
}

/** The accounts that the surest clues name. Weaker clues are tried only when those name none. */
async function exactMatches({ exact }: TicketClues, billing: BillingConnector): Promise<Account[]> {
  const tried = new Set<string>();
  for (const level of exact) {
    const emails = level.emails.filter((email) => !tried.has(email));
    const ids = level.ids.filter((id) => !tried.has(id));
    if (emails.length + ids.length === 0) continue;
    for (const clue of [...emails, ...ids]) tried.add(clue);

    const accounts = await billing.findCustomers({ emails, ids });
    const shareAnEmail = emails.some((email) => accounts.every((account) => account.emails.includes(email)));
    if (accounts.length > 1 && shareAnEmail && ids.length > 0) {
      const byId = await billing.findCustomers({ emails: [], ids });
      if (byId.length > 0) return byId;
    }
    if (accounts.length > 0) return accounts;
  }
  return [];
}

async function guesses(
  { domains, words, isOwn }: TicketClues,
  billing: BillingConnector,
): Promise<{ accounts: Account[]; guessedFrom?: Guess }> {
  const { terms: names, mention } = namesIn(words);
  if (domains.length + names.length === 0) return { accounts: [] };

  const found = await billing.findCustomers({ emails: [], ids: [], domains, names });
  const outsiders = found.filter(({ emails }) => emails.length === 0 || !emails.every(isOwn));
  const byDomain = outsiders.filter(({ emails }) => emails.some((email) => domains.includes(domainOf(email))));
  const byName = outsiders.filter(mention);
  const byBoth = byDomain.filter((account) => byName.includes(account));
  if (byBoth.length > 0) return { accounts: byBoth, guessedFrom: "domain" };

  // A domain that so many accounts share is a mail provider's.
  const atDomain = byDomain.length > MAX_CHOICES ? [] : byDomain;
  return { accounts: [...atDomain, ...byName], guessedFrom: atDomain.length > 0 ? "domain" : "name" };
}

/** Each with its latest payment and its plan. An account whose records cannot be read is still offered. */
async function described(
  accounts: readonly Account[],
  billing: BillingConnector,
  timeZone: TimeZone,
): Promise<Customer[]> {
  if (accounts.length > MAX_CHOICES) return accounts.map(({ id, name }) => ({ id, name }));
  const describe = async (account: Account) =>
    withDetails(account, await recordsOf(account, billing, timeZone).catch(() => ["records not checked"]));
  return pMap(accounts, describe, { concurrency: 3 });
}

async function recordsOf({ id }: Account, billing: BillingConnector, timeZone: TimeZone): Promise<string[]> {
  const [invoices, subscriptions] = await Promise.all([billing.invoices(id), billing.subscriptions(id)]);
  const paid = invoices.records.find(({ status }) => status === "paid");
  const live = subscriptions.records.find((subscription) => !hasEnded(subscription));
  return [
    paid ? `paid ${formatMoney(paid.total)} on ${formatDay(paid.date, timeZone)} (${paid.id})` : "no payment",
    live ? `${oneLine(live.plan, 30)} plan since ${formatDay(live.started, timeZone)}` : "no subscription",
  ];
}

/** Masked as a person's answer will be, since the answer must equal the choice. */
function withDetails({ id, name, emails }: Account, records: readonly string[]): Customer {
  return { id, name, details: masked([...records, ...emails.slice(0, 1)].join(", ")) };
}
