import type { Sources } from "./details.ts";
import { NUMBER, numberOf, numbersIn } from "./numbers.ts";

const CODES = "USD|EUR|GBP|JPY|CAD|AUD|CHF|INR";
const BEFORE = String.raw`\p{Sc}|\b(?:${CODES})`;
const AFTER = String.raw`\p{Sc}|円|ドル|ユーロ|(?:${CODES}|dollars?|euros?|pounds?|yen)\b`;
const AMOUNT = new RegExp(`(?:${BEFORE}) ?(${NUMBER})|(${NUMBER}) ?(?:${AFTER})`, "giu");
const SYMBOLS: [RegExp, string][] = [
  [/usd|cad|aud|dollar|ドル/i, "$"],
  [/eur|ユーロ/i, "€"],
  [/gbp|pound/i, "£"],
  [/jpy|yen|円/i, "¥"],
  [/inr/i, "₹"],
  [/chf/i, "CHF"],
];

export function amountsIn(text: string): { written: string; number: number; amount: string }[] {
  return Array.from(text.matchAll(AMOUNT), ([written, before, after]) => {
    const number = numberOf(before ?? after ?? "");
    const symbol = /\p{Sc}/u.exec(written)?.[0] ?? SYMBOLS.find(([pattern]) => pattern.test(written))?.[1];
    return { written, number, amount: `${symbol}${number}` };
  });
}

export function unsupportedAmounts(text: string, { ticket, cited }: Sources): string[] {
  const stated = amountsIn(text);
  if (stated.length === 0) return [];

  const known = new Set(amountsIn(`${ticket}\n${cited}`).map(({ amount }) => amount));
  // An agent may type "charged 49 twice". The checker sees to it that such a number stays the customer's claim.
  const typed = new Set(numbersIn(ticket.replace(AMOUNT, " ")));
  return stated
    .filter(({ amount, number }) => !known.has(amount) && !typed.has(number))
    .map(({ written }) => `The amount ${written} is in neither the ticket, a calculation nor anything that you cite.`);
}
