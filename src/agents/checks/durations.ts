import type { Sources } from "./details.ts";
import { NUMBER, numberOf, numbersIn } from "./numbers.ts";

const SECONDS = { second: 1, minute: 60, hour: 3_600, day: 86_400, week: 604_800, month: 2_592_000, year: 31_104_000 };
type Unit = keyof typeof SECONDS;

const LOCALES = "en de fr es it pt nl sv da nb fi pl cs ro hu tr ru uk el ja zh zh-Hant ko id vi th hi ar he".split(
  " ",
);
/** Between them these take every plural form of those languages. */
const SAMPLE_COUNTS = [1, 2, 5, 21];
const UNSPACED = String.raw`[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Script=Thai}]`;
/** A larger number before "year" is a date. */
const FIRST_YEAR = 1_000;

let units: { byWord: Map<string, Unit>; anywhere: RegExp; counted: RegExp } | undefined;

/** The words for each unit come from the runtime's own locale data. Reading it takes a moment, so it is done on first use. */
function unitWords(): NonNullable<typeof units> {
  if (units) return units;
  const byWord = new Map<string, Unit>();
  // English is last, so that it wins where two languages share a word.
  for (const locale of LOCALES.toReversed()) {
    for (const unit of Object.keys(SECONDS) as Unit[]) {
      const format = new Intl.NumberFormat(locale, { style: "unit", unit, unitDisplay: "long" });
      for (const { type, value } of SAMPLE_COUNTS.flatMap((count) => format.formatToParts(count)))
        if (type === "unit") byWord.set(value.trim().toLowerCase(), unit);
    }
  }
  const words = [...byWord.keys()].toSorted((a, b) => b.length - a.length);
  const unspaced = words.filter((word) => new RegExp(UNSPACED, "u").test(word));
  // The optional n is the German dative, as in "in 14 Tagen".
  const word = String.raw`(?<!\p{L})(?<spaced>${words.join("|")})n?(?!\p{L})|(?<unspaced>${unspaced.join("|")})`;
  // One word may come between, as in "5 business days". What follows 月 or 월 is a day of the month.
  const counted = String.raw`(?<![月월] ?|:)(?<count>${NUMBER})(?:[ -](?:\p{Script=Latin}{4,} )?)?(?:${word})`;
  units = { byWord, anywhere: new RegExp(word, "giu"), counted: new RegExp(counted, "giu") };
  return units;
}

function unitOf({ groups }: RegExpMatchArray): Unit | undefined {
  return unitWords().byWord.get((groups?.spaced ?? groups?.unspaced ?? "").toLowerCase());
}

/** Lengths of time, in any language, that no source gives. */
export function unsupportedDurations(text: string, { ticket, cited }: Sources): string[] {
  if (!/\d/.test(text)) return [];
  const stated = Array.from(text.matchAll(unitWords().counted)).flatMap((match) => {
    const [count, unit] = [numberOf(match.groups?.count ?? ""), unitOf(match)];
    // "A month" in a source is "1 month" in many languages.
    if (!unit || count === 1 || (unit === "year" && count >= FIRST_YEAR)) return [];
    return [{ written: match[0], seconds: count * SECONDS[unit] }];
  });
  if (stated.length === 0) return [];

  const known = durationsIn(`${ticket}\n${cited}`);
  return stated
    .filter(({ seconds }) => !known.has(seconds))
    .map(({ written }) => `"${written}" is in neither the ticket, a calculation nor anything that you cite.`);
}

/** In "after 3, 7 and 14 days" each number belongs to the next unit. In "days: 30" it belongs to the last one. */
function durationsIn(sources: string): Set<number> {
  const durations = new Set<number>();
  for (const sentence of sources.split(/(?<=[.!?])\s|[。\n]/)) {
    const named = [...sentence.matchAll(unitWords().anywhere)];
    for (const [index, match] of named.entries()) {
      const words = sentence.slice(named[index - 1]?.index ?? 0, index === named.length - 1 ? undefined : match.index);
      const unit = unitOf(match);
      if (unit) for (const count of [1, ...numbersIn(words)]) durations.add(count * SECONDS[unit]);
    }
  }
  return durations;
}
