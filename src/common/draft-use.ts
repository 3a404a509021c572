export interface DraftUse {
  use: "as_is" | "edited" | "unused";
  /** From 0, nothing in common, to 1, the same words. */
  nearness: number;
}

/** No reply is this long, so the rest is not compared. */
const MAX_CHARACTERS = 100_000;
/** Texts are compared by runs of this many letters, which needs no spaces between words. */
const RUN_LENGTH = 5;
/** One of these says about as much as three letters do. */
const DENSE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;
/** Letters, digits, currency signs, and the marks inside a number. */
const SIGNIFICANT = /[\p{L}\p{M}\p{N}\p{Sc}%]|(?<=\d)[.,](?=\d)/gu;
/** Two replies to one question share less than this by chance. */
const EDITED = { nearness: 0.4, ofDraft: 0.55, ofSent: 0.75, leastRuns: 30 };
const SHORT_LINE = { letters: 30, words: 4 };
const SIGNATURE = { lines: 10, lineLength: 100 };

/** What became of a draft, given the reply that was sent. Greeting, signature, quoted history, case and spacing do not count. */
export function useOfDraft(draft: string, sent: string): DraftUse {
  const [draftLines, sentLines] = [ownLines(draft), ownLines(sent)];
  const drafted = runsOf(bodyOf(draftLines, hasGreeting(sentLines)));
  const written = runsOf(bodyOf(sentLines, hasGreeting(draftLines)));
  if (drafted.length === 0 || written.length === 0) return { use: "unused", nearness: 0 };

  // A line can pass for a greeting in one text and not in the other, so each body is looked for in all of the other.
  const isWithin = (runs: string[], lines: string[]): boolean =>
    inCommon(runs, runsOf(lines.join("\n"))) === runs.length;
  const shared = inCommon(drafted, written);
  const isSame = shared === drafted.length && shared === written.length;
  if (isSame || (isWithin(drafted, sentLines) && isWithin(written, draftLines))) return { use: "as_is", nearness: 1 };

  const nearness = (2 * shared) / (drafted.length + written.length);
  const isPartOfOne = shared / drafted.length >= EDITED.ofDraft || shared / written.length >= EDITED.ofSent;
  const isEdited = nearness >= EDITED.nearness || (isPartOfOne && shared >= EDITED.leastRuns);
  return { use: isEdited ? "edited" : "unused", nearness };
}

/** Without empty lines, quoted history, or what follows a signature's rule. */
function ownLines(text: string): string[] {
  const lines = text
    .slice(0, MAX_CHARACTERS)
    .normalize("NFKC")
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter(Boolean);
  const isQuoted = (line = ""): boolean => line.startsWith(">");
  // A draft that is pasted from a note can arrive as a quotation.
  if (lines.every((line) => isQuoted(line))) return lines.map((line) => line.replace(/^[>\s]+/, "")).filter(Boolean);

  const end = lines.findIndex((line, index) => index > 0 && opensHistory(line, lines[index + 1] ?? ""));
  const introducesQuote = (line: string, index: number): boolean => line.endsWith(":") && isQuoted(lines[index + 1]);
  return lines
    .slice(0, end === -1 ? undefined : end)
    .filter((line, index) => !isQuoted(line) && !introducesQuote(line, index));
}

/** Told by shape and not by words, so that it holds in any language. */
function opensHistory(line: string, next: string): boolean {
  if (line.length > 200) return false;
  const isRule = /^(?:--|_{10,}|-{2,} ?\p{L}[^-]*-{2,})$/u.test(line);
  const isAttribution = line.endsWith(":") && /\d{4}/.test(line) && /@|\d:\d\d/.test(line);
  const isHeaderBlock = /^\p{L}{2,12} ?: .*@/u.test(line) && /^\p{L}{2,12} ?: .*\d:\d\d/u.test(next.slice(0, 200));
  return isRule || isAttribution || isHeaderBlock;
}

/** A few words that state no figure and are no item of a list. */
function isShortPhrase(line: string): boolean {
  const isShort = line.length <= SHORT_LINE.letters && weightOf(line) <= SHORT_LINE.letters;
  return isShort && line.split(/\s+/).length <= SHORT_LINE.words && !/\d|^[-*•]/.test(line);
}

function hasGreeting([first = "", ...rest]: readonly string[]): boolean {
  return rest.length > 0 && isShortPhrase(first) && !/[.?。]$/.test(first);
}

function bodyOf(lines: readonly string[], otherHasGreeting: boolean): string {
  const body = lines.slice(hasGreeting(lines) ? 1 : 0);
  const signature = body.findIndex(
    (_, at) => at > 0 && body.length - at <= SIGNATURE.lines && opensSignature(body, at),
  );
  const text = body.slice(0, signature === -1 ? undefined : signature).join("\n");
  if (hasGreeting(lines)) return text;

  // "Hi Kim, your refund…" starts with a greeting, and "No, your refund…" does not.
  const [opening = "", words = ""] = /^([^,!\n]{1,30})[,!]/.exec(text) ?? [];
  const endsInName = /^\S+ (?:\S+ )?\p{Lu}\p{Ll}+$/u.test(words);
  const isGreeting = isShortPhrase(words) && (endsInName || (otherHasGreeting && words.split(" ").length === 2));
  return isGreeting && opening.length < text.length ? text.slice(opening.length) : text;
}

function opensSignature(lines: readonly string[], at: number): boolean {
  const [before = "", line = "", ...rest] = lines.slice(at - 1);
  const endsSentence = (text: string): boolean => /[.?!。]$/.test(text);
  if (!isShortPhrase(line) || /[:,]$/.test(before) || /[.?:。]$/.test(line)) return false;
  if (rest.some((one) => one.length > SIGNATURE.lineLength)) return false;
  // Under "Kind regards," anything short is the signature. Under a bare name, a sentence is more of the reply.
  return line.endsWith(",")
    ? isShortPhrase(rest[0] ?? "") || !endsSentence(rest[0] ?? "")
    : !rest.some((one) => endsSentence(one) && !isShortPhrase(one));
}

function weightOf(text: string): number {
  return [...text].reduce((total, character) => total + (DENSE.test(character) ? 3 : 1), 0);
}

/** Every run of letters, overlapping. A text that is shorter than a run is one. */
function runsOf(text: string): string[] {
  const letters = text.toLowerCase().match(SIGNIFICANT) ?? [];
  const weights = letters.map(weightOf);
  const runs: string[] = [];
  for (let start = 0; start < letters.length; start++) {
    let [end, weight] = [start, 0];
    while (end < letters.length && weight < RUN_LENGTH) weight += weights[end++] ?? 0;
    if (weight >= RUN_LENGTH || start === 0) runs.push(letters.slice(start, end).join(""));
  }
  return runs;
}

function inCommon(some: readonly string[], others: readonly string[]): number {
  const left = new Map<string, number>();
  for (const run of others) left.set(run, (left.get(run) ?? 0) + 1);
  let shared = 0;
  for (const run of some) {
    const count = left.get(run) ?? 0;
    if (count > 0) shared++;
    left.set(run, count - 1);
  }
  return shared;
}
