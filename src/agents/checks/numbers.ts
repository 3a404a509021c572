import type Fraction from "fraction.js";

/** Digits with any grouping and decimal marks, in any script's digits once `normalised`. */
export const NUMBER = String.raw`(?<![\d.,])\d+(?:[.,]\d+)*`;

/** Articles and tickets spell small numbers out, and a reply may give them as digits. */
const SPELLED = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const SPELLED_NUMBER = new RegExp(String.raw`\b(?:${SPELLED.join("|")})\b`, "gi");

/** Full-width digits become plain ones, and a space that groups thousands is dropped. */
export function normalised(text: string): string {
  return text.replace(/(?<=\d)[\u00a0\u202f](?=\d{3}\b)/g, "").normalize("NFKC");
}

/** Reads 1,490.00 and 1.490,00 alike: a last group is the fraction unless it has three digits and follows other than 0. */
export function numberOf(written: string): number {
  const [, whole = written, fraction = "0"] = /^(.*)[.,](\d{1,2}|\d{4,}|(?<=^0[.,])\d{3})$/.exec(written) ?? [];
  return Number(`${whole.replace(/[.,]/g, "")}.${fraction}`);
}

export function numbersIn(text: string): number[] {
  const digits = normalised(text).replace(SPELLED_NUMBER, (word) => String(SPELLED.indexOf(word.toLowerCase())));
  return (digits.match(new RegExp(NUMBER, "g")) ?? []).map(numberOf);
}

/** To two decimals, halves away from zero, as an invoice would. */
export function rounded(value: Fraction): number {
  return value.abs().round(2).mul(Number(value.s)).valueOf();
}
