import { z } from "zod";

/** `minor` counts the currency's smallest unit: cents for usd, yen for jpy. */
export const Money = z.object({ minor: z.number(), currency: z.string() });
export type Money = z.infer<typeof Money>;

// Intl's digits are not used. They differ from a payment system's, and change between Node releases.
const NO_DECIMALS = new Set("bif clp djf gnf isk jpy kmf krw mga pyg rwf ugx vnd vuv xaf xof xpf".split(" "));
const THREE_DECIMALS = new Set("bhd iqd jod kwd lyd omr tnd".split(" "));

function decimalsOf(currency: string): number {
  const code = currency.toLowerCase();
  return NO_DECIMALS.has(code) ? 0 : THREE_DECIMALS.has(code) ? 3 : 2;
}

const formats = new Map<string, Intl.NumberFormat>();

/** Making a format costs far more than using it, and every card with money on it uses several. */
function formatOf(currency: string): Intl.NumberFormat {
  const digits = decimalsOf(currency);
  const format =
    formats.get(currency) ??
    new Intl.NumberFormat("en-US", {
      style: "currency",
      currency,
      minimumFractionDigits: digits,
      maximumFractionDigits: digits,
    });
  formats.set(currency, format);
  return format;
}

function minorPerUnit(currency: string): number {
  return 10 ** decimalsOf(currency);
}

export function money(units: number, currency: string): Money {
  return { minor: Math.round(units * minorPerUnit(currency)), currency };
}

export function unitsOf({ minor, currency }: Money): number {
  return minor / minorPerUnit(currency);
}

export function formatMoney(amount: Money): string {
  return formatOf(amount.currency).format(unitsOf(amount));
}

/** An amount as a person types it into a form. "1.200" is refused in euros, since it may mean twelve hundred. */
export function typedMoney(text: string, currency: string): Money | { fault: string } {
  const decimals = decimalsOf(currency);
  const [, whole, fraction = ""] = /^(\d{0,12})(?:\.(\d+))?$/.exec(text.trim()) ?? [];
  const example = (1_200).toFixed(decimals);
  if (whole === undefined) return { fault: `Give an amount above zero in digits alone, such as ${example}.` };
  if (fraction.length > decimals)
    return { fault: `That has too many decimals. Write thousands with no mark, as in ${example}.` };
  return { minor: Number(whole + fraction.padEnd(decimals, "0")), currency };
}
