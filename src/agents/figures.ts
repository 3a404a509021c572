import { formatMoney } from "../ticket/money.ts";
import type { Action, Fact } from "../ticket/report.ts";

/** What a report's words may rest on. */
export interface Support {
  ticketText: string;
  facts: readonly Fact[];
  actions: readonly Action[];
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
    /(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+/, // an email
    /\b[a-z]+_\w+/, // sub_1N4
    /\b(?!(?:utf|iso|sha|aes|tls)-?\d)[a-z]+(?:-\d+|\d{3,})(?:-\w+)*\b/, // INV-20 or RF1042, but not UTF-8
    /#\d{3,}/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gi",
);

/** Amounts and ids that appear in neither the ticket nor a fact. */
export function unsupportedFigures(text: string, { ticketText, facts, actions }: Support): string[] {
  const sources = [ticketText, ...facts.flatMap(({ value, source, title }) => [value, source, title])].join("\n");
  const refunds = actions.flatMap((action) => (action.type === "refund" ? [formatMoney(action.amount)] : []));
  const knownAmounts = new Set(amountsIn(sources).map(({ amount }) => amount));
  // An agent may type "charged 49 twice", so a bare number in the ticket stands for that much of any currency.
  const bareNumbers = new Set(ticketText.replace(AMOUNT, " ").match(new RegExp(NUMBER, "g"))?.map(numberOf));
  const knownIds = new Set([...idsIn(sources), ...(sources.match(/\d{3,}/g) ?? []).map((digits) => `#${digits}`)]);

  const amounts = amountsIn([text, ...refunds].join("\n")).filter(({ amount, number }) => {
    return !knownAmounts.has(amount) && !bareNumbers.has(number);
  });
  return [
    ...amounts.map(({ written }) => `The amount ${written} is in neither the task nor anything that you cite.`),
    ...idsIn(text)
      .filter((id) => !knownIds.has(id))
      .map((id) => `"${id}" is in neither the task nor anything that you cite.`),
  ];
}

export function idsIn(text: string): string[] {
  return (text.match(ID) ?? []).map((id) => id.toLowerCase());
}

function amountsIn(text: string): { written: string; number: number; amount: string }[] {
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
