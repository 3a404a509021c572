import { DateTime } from "luxon";
import type { TimeZone } from "../../common/dates.ts";
import { SetupError } from "../../common/errors.ts";
import type { Period, SearchTerm, TicketQuery } from "../../store/ticket-search.ts";
import type { Status } from "../../ticket/state.ts";
import { folded } from "./search-rows.ts";

/** A search as a person gave it. */
export interface TypedSearch {
  words: string[];
  customer?: string | undefined;
  status?: string | undefined;
  since?: string | undefined;
  until?: string | undefined;
}

const STATUSES = new Map<string, Status[]>([
  ["open", ["working", "escalated"]],
  ...(["working", "escalated", "answered", "resolved", "cancelled"] as const).map((one): [string, Status[]] => [
    one,
    [one],
  ]),
]);

/** Reads `acme "order export" status:open since:2026-12-01`. Slack's keyboards may curl the quotes. */
export function searchIn(text: string): TypedSearch {
  const search: TypedSearch = { words: [] };
  const parts = /(?:\b(customer|status|since|until):\s*)?(?:["“]([^"“”]*)["”]|(\S+))/gi;
  for (const [, key, phrase, word = ""] of text.matchAll(parts)) {
    if (key) Object.assign(search, { [key.toLowerCase()]: phrase ?? word });
    else search.words.push(phrase ?? word.replace(/(?<=[\p{L}\p{N}])[,;.?!]$/u, ""));
  }
  return search;
}

/** Throws a `SetupError` that says how to write a status or a date that it cannot read. */
export function queryFor({ words, customer, status, since, until }: TypedSearch, zone: TimeZone): TicketQuery {
  const terms = words.filter((word) => folded(word) !== "").map((word) => termFor(word, zone));
  if (status !== undefined) terms.push({ statuses: status.split(",").flatMap(statusesFor) });
  if (since !== undefined) terms.push({ opened: { from: (dayOf(since, zone) ?? notADate(since)).from } });
  if (until !== undefined) terms.push({ opened: { to: (dayOf(until, zone) ?? notADate(until)).to } });
  return { terms, customer: customer === undefined ? undefined : folded(customer) };
}

function termFor(word: string, zone: TimeZone): SearchTerm {
  const text = folded(word);
  const [, mark, digits] = /^(bl-?|#)?(\d+)$/.exec(text) ?? [];
  const ticketId = digits && digits.length < 10 ? Number(digits) : undefined;
  if (mark === "#") return { ticketId, otherNumber: digits, text };
  if (mark && ticketId !== undefined) return { ticketId };
  const otherNumber = word.replace(/\p{Cc}/gu, "");
  // One or two digits are in nearly every ticket's text.
  if (digits) return { ticketId, otherNumber, text: digits.length > 2 ? text : undefined };
  return { text, otherNumber, statuses: STATUSES.get(text), opened: dayOf(text, zone) };
}

function statusesFor(name: string): Status[] {
  const statuses = STATUSES.get(folded(name));
  if (statuses) return statuses;
  throw new SetupError(`"${name}" is not a status. Choose from: ${[...STATUSES.keys()].join(", ")}.`);
}

function dayOf(written: string, zone = "UTC"): Period | undefined {
  const text = folded(written);
  const daysAgo = text === "today" ? "0" : text === "yesterday" ? "1" : /^(\d{1,4})d$/.exec(text)?.[1];
  const day = daysAgo
    ? DateTime.now()
        .setZone(zone)
        .minus({ days: Number(daysAgo) })
        .startOf("day")
    : DateTime.fromFormat(text, "yyyy-M-d", { zone });
  if (!day.isValid || day.year < 1970 || day.year > 9000) return undefined;
  return { from: day.toJSDate().toISOString(), to: day.plus({ days: 1 }).toJSDate().toISOString() };
}

function notADate(written: string): never {
  throw new SetupError(`"${written}" is not a date. Write 2026-12-25, today, yesterday, or 7d for seven days ago.`);
}
