import type { Article } from "./article.ts";
import { convictionIn, isEnglish } from "./conviction.ts";
import { createPostings } from "./postings.ts";
import { termsInBulk, termsOf } from "./terms.ts";
import { rarityOf, vocabularyOf, type Wording } from "./vocabulary.ts";

/** An article's best passage for a query. */
export interface Hit {
  article: Article;
  /** Index into the article's passages. */
  passage: number;
  /** For ranking only: its scale depends on the library and the query. */
  score: number;
  /** The query's terms that the article holds. */
  matched: string[];
  /** How surely the article is about the query, comparable between libraries. */
  conviction: number;
}

export interface Library {
  articles: readonly Article[];
  /** Conviction is measured against English, and means little in another language. */
  english: boolean;
  /** Whether any article was saved from a ticket. */
  hasSaved: boolean;
  /** Best first, one hit for each article, from one knowledge base or from all. */
  search(query: string, kb?: string): Hit[];
}

/** Beyond this a query is a pasted log, and more words only slow the search. */
const MAX_QUERY_TERMS = 200;
const MAX_HITS = 20;
/** An article says what it is about in its first lines, so they count for more. */
const OPENING_TERMS = 40;
/** The weight of a match that repeats another: in the opening, or of two words together. */
const SUPPORTING = 0.5;

interface Entry extends Wording {
  article: Article;
  /** Where each passage starts in `text`. */
  starts: number[];
}

/** Kept for as long as its article is, so that a change to one file does not mean reading every word again. */
const ENTRIES = new WeakMap<Article, Entry>();

/** One index for every knowledge base, so that scores compare across them. */
export function createLibrary(articles: readonly Article[]): Library {
  const entries = entriesOf(articles);
  const { vocabulary, numbered } = vocabularyOf(entries);
  const field = (weight: number, documents: Int32Array[]) => ({
    weight,
    postings: createPostings(documents, vocabulary.terms.size),
  });
  const fields = [
    field(
      1,
      numbered.map(({ title }) => title),
    ),
    field(
      SUPPORTING,
      numbered.map(({ text }) => text.subarray(0, OPENING_TERMS)),
    ),
    field(
      1,
      numbered.map(({ text }) => text),
    ),
  ];
  const convictionOf = convictionIn(vocabulary);

  /** Neighbouring words also count as one term, so "credit card" ranks above "credit" and "card" apart. */
  function scoresFor(sequence: readonly string[]): Float64Array {
    const ids = sequence.map((term) => vocabulary.terms.get(term)?.id);
    const scores = new Float64Array(entries.length);
    const counted = new Set<string>();
    function count(share: number, term: number, next?: number): void {
      if (counted.has(`${term}+${next}`)) return;
      counted.add(`${term}+${next}`);
      for (const { weight, postings } of fields) postings.score(scores, share * weight, term, next);
    }
    for (const [index, term] of ids.entries()) {
      if (term === undefined) continue;
      count(1, term);
      if (ids[index + 1] !== undefined) count(SUPPORTING, term, ids[index + 1]);
    }
    return scores;
  }

  function hitFor(entry: Entry, score: number, terms: ReadonlySet<string>): Hit {
    const { article, title, text, starts } = entry;
    const asked = (words: readonly string[]): string[] => words.filter((term) => terms.has(term));
    const passages = starts.map((start, index) => asked(text.slice(start, starts[index + 1])));
    const shared = { title: asked(title), text: asked(text.slice(0, starts[0])).concat(...passages) };
    const held = new Set([...shared.title, ...shared.text]);
    const matched = [...terms].filter((term) => held.has(term));

    const rarities = matched.map((term) => rarityOf(term, vocabulary));
    const weights = passages.map((passage) =>
      matched.reduce((total, term, index) => total + (passage.includes(term) ? (rarities[index] ?? 0) : 0), 0),
    );
    const passage = weights.indexOf(Math.max(...weights));
    return { article, passage, score, matched, conviction: convictionOf([...terms], entry, shared) };
  }

  function search(query: string, kb?: string): Hit[] {
    const sequence = termsOf(query).slice(0, MAX_QUERY_TERMS);
    const scores = scoresFor(sequence);
    const best: { entry: Entry; score: number }[] = [];
    entries.forEach((entry, index) => {
      const score = scores[index] ?? 0;
      if (score <= (best[MAX_HITS - 1]?.score ?? 0)) return;
      if (entry.starts.length === 0 || (kb !== undefined && entry.article.kb !== kb)) return;
      best.splice(best.findLastIndex((hit) => hit.score >= score) + 1, 0, { entry, score });
      best.splice(MAX_HITS);
    });
    const terms = new Set(sequence);
    return best.map(({ entry, score }) => hitFor(entry, score, terms));
  }

  return { articles, english: isEnglish(vocabulary), hasSaved: articles.some(({ author }) => author), search };
}

function entriesOf(articles: readonly Article[]): Entry[] {
  const termsIn = termsInBulk();
  return articles.map((article) => {
    const known = ENTRIES.get(article);
    if (known) return known;

    const question = termsIn(article.question ?? "");
    const passages = article.passages.map(termsIn);
    const starts: number[] = [];
    let start = question.length;
    for (const { length } of passages) {
      starts.push(start);
      start += length;
    }
    const entry = { article, title: termsIn(article.title), text: question.concat(...passages), starts };
    ENTRIES.set(article, entry);
    return entry;
  });
}
