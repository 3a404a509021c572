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

/** Latin, Greek and Cyrillic. Scripts that are written without spaces would run into the address. */
const LETTER = "A-Za-z0-9À-ÖØ-öø-ɏΑ-ωЀ-ӿ";
const LOCAL = `[${LETTER}_.+&%-]`;
const LABEL = `[${LETTER}]+(?:-+[${LETTER}]+)*`;

/** Never starts inside an address, since the end of one can be the whole of someone else's. */
export const EMAIL = new RegExp(`(?<!${LOCAL}['’]?)${LOCAL}+(?:['’]${LOCAL}+)*@${LABEL}(?:\\.${LABEL})+`, "g");

/** Slack's italics reach no further than this, which keeps the search for their end short. */
const ITALICS_END = /^[^\n]{0,300}?_(?!\w)/;

/** Each address once, in lower case, without the marks around it. */
export function emailsIn(text: string): string[] {
  const emails = [...text.matchAll(EMAIL)].map(({ 0: written, index }) => {
    const end = index + written.length;
    const inItalics = written.startsWith("_") && ITALICS_END.test(text.slice(end, end + 302));
    return written
      .replace(inItalics ? /^_+/ : /^[.-]+/, "")
      .replace(/^.*\.\./, "")
      .replaceAll("’", "'")
      .toLowerCase();
  });
  return [...new Set(emails)];
}

export function withoutEmails(text: string): string {
  return text.replace(EMAIL, " ").replace(/ {2,}/g, " ").trim();
}

export function oneLine(text: string, length: number): string {
  return clipped(text.replace(/\s+/g, " "), length);
}
