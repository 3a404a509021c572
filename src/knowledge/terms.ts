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
const ADDRESS = /(?<!\S)\S*(?:@|:\/\/)\S*/g;

/** One thing under many spellings, and not to be confused with signing a contract or reading a log. */
const SIGNING_IN = /\b(?:sign|log)(?:s|g?ed|g?ing)?[ -]?(?:into|in|on)s?\b/g;

/** The stems that a text is searched by, in order. */
export function termsOf(text: string): string[] {
  return wordsIn(text).map(termFor).filter(Boolean);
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
  return word.length > 1 && !STOP_WORDS.has(word) ? stemmer(word) : "";
}

function wordsIn(text: string): string[] {
  const words = (text.includes("@") || text.includes("://") ? text.replace(ADDRESS, " ") : text)
    .toLowerCase()
    .replace(SIGNING_IN, "login")
    .replace(/['’]s\b|['’]/g, "");
  return words.match(/[\p{L}\p{N}]+/gu) ?? [];
}
