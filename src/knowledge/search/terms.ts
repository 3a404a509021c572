import { stemmer } from "stemmer";
import { eng } from "stopword";

/** Words that any ticket may hold, whatever it is about. */
const SMALL_TALK = `
  able again already anyone anything ask asked asking asks cannot cant customer customers didnt does doesnt dont
  getting hello help hey hi im isnt issue issues ive just keep keeps know let need needs no not ok please problem
  regards said says seems so something tell thank thanks tried try trying unable us want wants when why will wont yet`;

const CALENDAR = `
  january february march april june july august september october november december
  monday tuesday wednesday thursday friday saturday sunday yesterday today tomorrow morning afternoon ago`;

const STOP_WORDS = new Set([...eng, ...`${SMALL_TALK} ${CALENDAR}`.trim().split(/\s+/)]);

/** Emails and links say whose ticket it is, not what it is about. */
const ADDRESS = /(?<![!-~])[!-~]*(?:@|:\/\/)[!-~]*/g;

/** Marks that people leave out when they type. In other scripts a mark is part of the letter. */
const ACCENTS = /(?<=[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Arabic}\p{sc=Hebrew}])\p{M}+/gu;
/** Letters that Unicode does not split into a letter and an accent. */
const PLAIN_LETTERS: Record<string, string> = { ß: "ss", ł: "l", ø: "o", đ: "d", æ: "ae", œ: "oe", ı: "i", ς: "σ" };

/** Scripts with no spaces between words, and Korean, which joins its endings to them. */
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+/gu;
/** One such character can be a whole word. */
const HAN = /\p{sc=Han}/u;

/** One thing under many spellings, and not to be confused with signing a contract or reading a log. */
const SIGNING_IN = /\b(?:sign|log)(?:s|g?ed|g?ing)?[ -]?(?:into|in|on)s?\b/g;

/** The stems that a text is searched by, in order. */
export function termsOf(text: string): string[] {
  return wordsIn(text).map(termFor).filter(Boolean);
}

/** Three characters or more with a digit among them, that are no amount, decimal, time or part of a longer number. */
const CODE = /(?<![\p{Sc}\w]|\d[.,:/-])(?=[a-z_]*\d)\w{3,}(?![\w%\p{Sc}]|[.,:/-]\d)/giu;

/** What may be error codes and ids, such as 503, 429s and ERR_4417. */
export function codesIn(text: string): string[] {
  return (text.match(CODE) ?? []).map((code) => code.toLowerCase().replace(/(?<=\d)s$/, ""));
}

/** `termsOf` for a whole library. Each word is looked at once, and its repeats share one string. */
export function termsInBulk(): (text: string) => string[] {
  const known = new Map<string, string>();
  return (text) => {
    const terms: string[] = [];
    for (const word of wordsIn(text)) {
      let term = known.get(word);
      if (term === undefined) {
        term = termFor(word);
        known.set(word, term);
      }
      if (term !== "") terms.push(term);
    }
    return terms;
  };
}

/** Empty for a word that says nothing of the subject. */
function termFor(word: string): string {
  return (word.length > 1 || HAN.test(word)) && !STOP_WORDS.has(word) ? stemmer(word) : "";
}

/** In lower case and without accents, with the small words left in. */
export function wordsIn(text: string): string[] {
  // Bullets and curly quotes are in most articles, and need none of the slower steps.
  const isPlain = !/[^\p{ASCII}\u2010-\u2027]/u.test(text);
  const addressless = text.includes("@") || text.includes("://") ? text.replace(ADDRESS, " ") : text;
  const words = (isPlain ? addressless.toLowerCase() : withoutAccents(addressless))
    .replace(SIGNING_IN, "login")
    .replace(/['’]s\b|['’]/g, "");
  return (isPlain ? words : words.replace(UNSPACED, inPairs)).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** In lower case too. */
export function withoutAccents(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(ACCENTS, "")
    .replace(/[ßłøđæœıς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize();
}

/** Overlapping pairs of characters find a word wherever it starts, and need no dictionary. */
function inPairs(run: string): string {
  const characters = [...run];
  const pieces = characters.flatMap((character, index) => [
    ...(HAN.test(character) ? [character] : []),
    ...(index + 1 < characters.length ? [character + characters[index + 1]] : []),
  ]);
  return ` ${pieces.join(" ")} `;
}
