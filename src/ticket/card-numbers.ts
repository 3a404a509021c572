/** Where a number starts that is not the tail of an id or a decimal. */
const START = /(?<![\p{L}\p{N}]|[\p{L}\p{N}]_|\d\.)[2-6]\d{3}/gu;

/** The ways that a card is written, as the lengths of its groups. */
const SHAPES = [
  ["4", "4", "4", "4"],
  ["4", "4", "4", "4", "3"],
  ["4", "6", "4,5"],
  ["4", "4", "4", "1,3"],
  ["13,19"],
].map((groups) => {
  const digits = groups.map((length) => `\\d{${length}}`).join("(?:[\\p{Zs}\\t\\n]{1,2}| ?\\p{Pd} ?|\\.)");
  return new RegExp(`${digits}(?![\\p{L}\\p{N}])`, "uy");
});

/** One number in ten passes Luhn's check, so a card must also have some network's prefix and length. */
const NETWORKS = [
  /^4(?:\d{12}|\d{15}|\d{18})$/,
  /^(?:5[0-8]|2[2-7])\d{14}$/,
  /^3[47]\d{13}$/,
  /^3(?:0[0-5]|[689]\d)\d{11,13}$/,
  /^(?:35|6\d)\d{14,17}$/,
];

const LABEL_REACH = 60;
const LABELLED =
  /\b(?:order|ord|invoice|inv|po|receipt|tracking|reference|ref|transaction|txn)(?:[ _-]?(?:number|num|no|id))?(?: is)?[ .:#="'-]{0,4}$/i;
const LISTED = /\b(?:orders|invoices|(?:order|invoice) (?:numbers|ids))\b[\d\s,:#-]*$/i;

/** Keeps the last four digits, by which people tell their cards apart. */
export function withoutCardNumbers(text: string): string {
  let kept = "";
  let from = 0;
  for (const { index } of text.matchAll(START)) {
    const card = index < from ? undefined : cardAt(text, index);
    if (!card) continue;
    kept += `${text.slice(from, index)}[card ending ${digitsOf(card).slice(-4)}]`;
    from = index + card.length;
  }
  return kept + text.slice(from);
}

function cardAt(text: string, index: number): string | undefined {
  const card = SHAPES.map((shape) => {
    shape.lastIndex = index;
    return shape.exec(text)?.[0];
  }).find((written) => written && isCard(digitsOf(written)));
  if (!card) return undefined;

  // A single order number is not written with spaces, so "for the order: 4242 4242 …" is a card.
  const label = /\s/.test(card) ? LISTED : LABELLED;
  return label.test(text.slice(Math.max(0, index - LABEL_REACH), index)) ? undefined : card;
}

function digitsOf(written: string): string {
  return written.replace(/\D/g, "");
}

function isCard(digits: string): boolean {
  if (!NETWORKS.some((network) => network.test(digits))) return false;
  const sum = [...digits].reverse().reduce((total, digit, place) => {
    const value = Number(digit) * (place % 2 === 0 ? 1 : 2);
    return total + (value > 9 ? value - 9 : value);
  }, 0);
  return sum % 10 === 0;
}
