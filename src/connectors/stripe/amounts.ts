import type { Money } from "../../ticket/actions/index.ts";

/** These have lost their decimals, and Stripe still counts them in hundredths. */
const IN_HUNDREDTHS = new Set(["isk", "ugx"]);

function scaleOf(currency: string): number {
  return IN_HUNDREDTHS.has(currency) ? 100 : 1;
}

export function fromStripe(amount: number, currency: string): Money {
  return { minor: Math.round(amount / scaleOf(currency)), currency };
}

export function toStripe({ minor, currency }: Money): number {
  return minor * scaleOf(currency);
}

/** Stripe documents UGX both with decimals and without, and a wrong guess is a hundredfold. */
export function isAmbiguous(currency: string): boolean {
  return currency === "ugx";
}
