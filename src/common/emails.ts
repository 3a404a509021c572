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
