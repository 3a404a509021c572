/** Stands where an article's template would have put something that Backline does not have. */
export const GAP = "[…]";

const conjunction = new Intl.ListFormat("en-GB");

/** "a, b and c" */
export function listed(items: readonly string[]): string {
  return conjunction.format(items);
}

/** "German" for "de" */
export function languageName(code: string): string {
  return new Intl.DisplayNames("en", { type: "language" }).of(code) ?? code;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** "1 call", "2 calls" */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

/** At most `length` characters, never ending in half an emoji. */
export function clipped(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

/** Lower case, without spacing or punctuation. */
export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

export function oneLine(text: string, length: number): string {
  return clipped(text.replace(/\s+/g, " "), length);
}
