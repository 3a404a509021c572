// biome-ignore lint/style/noRestrictedImports: A table of issuer ranges, with no input, output or clock.
import creditCardType from "credit-card-type";
import { contextOf } from "./card-context.ts";

const START = /(?<!\d)[1-9]/g;
/** Arabic, Persian and full-width digits. Each zero's code is a multiple of 16. */
const OTHER_DIGITS = /[\u0660-\u0669\u06f0-\u06f9\uff10-\uff19]/g;

const SEPARATOR = String.raw`(?:[\p{Zs}\p{Cf}\t\r\n]{1,4}| ?[\p{Pd}/] ?|[._])`;

/** The usual ways that a card is written, as the lengths of its groups. They are found even among other numbers. */
const USUAL_SHAPES = [
  ["4", "4", "4", "4"],
  ["4", "4", "4", "4", "1,3"],
  ["4", "6", "4,5"],
  ["4", "4", "4", "1,3"],
  ["12,19"],
].map((groups) => new RegExp(`${groups.map((length) => `\\d{${length}}`).join(SEPARATOR)}(?!\\d)`, "uy"));
/** Any other grouping must be the whole run of 15 or 16 digits, or every row of figures would hold a card. */
const ANY_GROUPING = /(?<!\d[ ,.-])(?=\d{1,12}([ ,.-]))\d(?:\1?\d){14,15}(?!\1?\d)/y;
const SHAPES = [...USUAL_SHAPES, ANY_GROUPING];

/** The rest of an id or a decimal. Chinese and Japanese put no space around a number, so their letters do not count. */
const JOINED_BEFORE = /(?:\p{sc=Latin}|[\p{sc=Latin}\d]_|\d\.)$/u;
const JOINED_AFTER = /^\p{sc=Latin}/u;

/** Barcodes and phone numbers are mostly this long or shorter, and hardly any card is. */
const LONGEST_BARCODE = 13;
const LONGEST_PHONE_NUMBER = 15;

/** Keeps the last four digits, by which people tell their cards apart. */
export function withoutCardNumbers(text: string): string {
  const plain = text.replace(OTHER_DIGITS, (digit) => String(digit.charCodeAt(0) % 16));
  let kept = "";
  let from = 0;
  for (const { index } of plain.matchAll(START)) {
    const card = index < from ? undefined : cardAt(plain, index);
    if (!card) continue;
    kept += `${text.slice(from, index)}[card ending ${digitsOf(card).slice(-4)}]`;
    from = index + card.length;
  }
  return kept + text.slice(from);
}

function cardAt(text: string, start: number): string | undefined {
  for (const shape of SHAPES) {
    shape.lastIndex = start;
    const written = shape.exec(text)?.[0];
    if (written && isCard(text, start, start + written.length)) return written;
  }
  return undefined;
}

/** One number in ten passes Luhn's check, so the rest is weighed from the surest sign to the least sure. */
function isCard(text: string, start: number, end: number): boolean {
  const written = text.slice(start, end);
  const digits = digitsOf(written);
  if (!passesLuhn(digits)) return false;
  const isIssued = creditCardType(digits).some(({ lengths }) => lengths.includes(digits.length));
  // Banks' numbers start with 2 to 6, including the old and local ones that the library leaves out.
  if (!isIssued && !/^[2-6]/.test(digits)) return false;

  const { labelledOtherwise, calledCard, hasCardDetails } = contextOf(text, start, end);
  if (hasCardDetails) return true;
  if (labelledOtherwise || isPhoneNumber(digits, text[start - 1])) return false;
  if (digits.length <= LONGEST_BARCODE) return calledCard && (written !== digits || !passesGtin(digits));

  const isJoined =
    JOINED_BEFORE.test(text.slice(Math.max(0, start - 2), start)) || JOINED_AFTER.test(text.slice(end, end + 1));
  return calledCard || (isIssued && (!isJoined || /\s/.test(written)));
}

/** No country whose code starts with 3 has numbers as long as American Express's and Diners Club's, which do. */
function isPhoneNumber(digits: string, previous: string | undefined): boolean {
  return previous === "+" && digits.length <= (digits.startsWith("3") ? LONGEST_BARCODE : LONGEST_PHONE_NUMBER);
}

function digitsOf(written: string): string {
  return written.replace(/\D/g, "");
}

function passesLuhn(digits: string): boolean {
  return hasCheckDigit(digits, (digit) => (digit > 4 ? digit * 2 - 9 : digit * 2));
}

function passesGtin(digits: string): boolean {
  return hasCheckDigit(digits, (digit) => digit * 3);
}

/** Both checks weigh every second digit from the right, and want a sum that ends in 0. */
function hasCheckDigit(digits: string, weighed: (digit: number) => number): boolean {
  const values = Array.from(digits, Number).reverse();
  return values.reduce((sum, digit, place) => sum + (place % 2 === 0 ? digit : weighed(digit)), 0) % 10 === 0;
}
