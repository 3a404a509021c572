import { EMAIL } from "../../common/emails.ts";
import { type Action, describeAction } from "../../ticket/actions/index.ts";
import type { Fact } from "../../ticket/facts/index.ts";

/** What a report's words may rest on. */
export interface Support {
  ticketText: string;
  facts: readonly Fact[];
  /** Proposed in this report. */
  actions: readonly Action[];
  /** Carried out on this ticket, as its journal records. */
  done: readonly Action[];
}

const NUMBER = String.raw`(?<![\d.,])\d+(?:[.,]\d+)*`;
const CURRENCY = String.raw`\p{Sc}|\b(?:USD|EUR|GBP|JPY|CAD|AUD|CHF|INR)`;
const CURRENCY_WORD = String.raw`\p{Sc}|(?:USD|EUR|GBP|JPY|CAD|AUD|CHF|INR|dollars?|euros?|pounds?|yen)\b`;
const AMOUNT = new RegExp(`(?:${CURRENCY}) ?(${NUMBER})|(${NUMBER}) ?(?:${CURRENCY_WORD})`, "giu");
const SYMBOLS: [RegExp, string][] = [
  [/usd|cad|aud|dollar/i, "$"],
  [/eur/i, "€"],
  [/gbp|pound/i, "£"],
  [/jpy|yen/i, "¥"],
  [/inr/i, "₹"],
  [/chf/i, "CHF"],
];

const ID = new RegExp(
  [
    EMAIL,
    /\b[a-z]+_\w+/, // sub_1N4
    /\b(?!(?:utf|iso|sha|aes|tls|windows)-?\d)[a-z]+(?:-\d+|\d{3,})(?:-\w+)*\b/, // INV-20 or RF1042, but not UTF-8
    /#\d{3,}/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gi",
);

/** An agent may type "charged 49 twice", which stands for that much of any currency. */
const BARE_AMOUNT = new RegExp(
  String.raw`\b(?:charge|bill|pa[iy]|refund|owe|cost|price)\w* (?:\w+ )?(${NUMBER})`,
  "gi",
);

/** Amounts and ids that appear in neither the ticket nor a fact. */
export function unsupportedFigures(text: string, { ticketText, facts, actions, done }: Support): string[] {
  const stated = amountsIn([text, ...actions.map(describeAction)].join("\n"));
  const named = idsIn(text);
  if (stated.length + named.length === 0) return [];

  const sources = [
    ticketText,
    ...facts.flatMap(({ value, source }) => [value, source]),
    ...done.map(describeAction),
  ].join("\n");
  const knownAmounts = new Set(amountsIn(sources).map(({ amount }) => amount));
  const bareNumbers = new Set(Array.from(ticketText.matchAll(BARE_AMOUNT), ([, number = ""]) => numberOf(number)));
  const amounts = stated.filter(({ amount, number }) => {
    return !knownAmounts.has(amount) && !bareNumbers.has(number);
  });

  const knownIds = new Set([...idsIn(sources), ...(sources.match(/\d{3,}/g) ?? []).map((digits) => `#${digits}`)]);
  // With no digit, sub_new is an id only because sub_old is. order_id is a field's name.
  const prefixes = new Set([...knownIds].map((id) => id.split("_")[0]));
  const ids = named.filter((id) => !knownIds.has(id) && (/[\d@]/.test(id) || prefixes.has(id.split("_")[0])));

  return [...amounts.map(({ written }) => `The amount ${written}`), ...ids.map((id) => `"${id}"`)].map(
    (figure) => `${figure} is in neither the task nor anything that you cite.`,
  );
}

export function idsIn(text: string): string[] {
  return (text.match(ID) ?? []).map((id) => id.toLowerCase());
}

export function amountsIn(text: string): { written: string; number: number; amount: string }[] {
  return Array.from(text.matchAll(AMOUNT), ([written, before, after]) => {
    const number = numberOf(before ?? after ?? "");
    const symbol = /\p{Sc}/u.exec(written)?.[0] ?? SYMBOLS.find(([pattern]) => pattern.test(written))?.[1];
    return { written, number, amount: `${symbol}${number}` };
  });
}

/** Reads 1,490.00 and 1.490,00 alike: a last group of one or two digits is the fraction. */
function numberOf(written: string): number {
  const [, whole = written, fraction = "0"] = /^(.*)[.,](\d{1,2})$/.exec(written) ?? [];
  return Number(`${whole.replace(/[.,]/g, "")}.${fraction}`);
}
