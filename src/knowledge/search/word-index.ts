import { type Article, type Passage, summaryOf } from "../article.ts";
import { createPostings } from "./postings.ts";
import { isEnglish, relevanceIn } from "./relevance.ts";
import { codesIn, termsInBulk, termsOf } from "./terms.ts";
import { rarityOf, vocabularyOf, type Wording } from "./vocabulary.ts";

/** An article's best passage for a query. */
export interface Hit {
  article: Article;
  passage: Passage;
  /** For ranking only: its scale depends on the library and the query. */
  score: number;
}

export interface WordHit extends Hit {
  /** The query's terms that the article holds. */
  matched: string[];
  /** How surely the article is about the query, comparable between libraries. */
  relevance: number;
}

/** Which articles a search may return. */
export type Scope = (article: Article) => boolean;

export interface WordIndex {
  /** Relevance is measured against English, and means little in another language. */
  english: boolean;
  /** Best first, one hit for each article. */
  search(query: string, scope?: Scope): WordHit[];
  /** For each passage of an article, the share of the query's words that it or the title holds. Rare words count most. */
  coverage(query: string): (article: Article) => number[];
}

/** Beyond this a query is a pasted log, and more words only slow the search. */
const MAX_QUERY_TERMS = 200;
const MAX_CANDIDATES = 20;
/** An article says what it is about in its first lines, so they count for more. */
const OPENING_TERMS = 40;
/** The weight of a match that repeats another: in the opening, or of two words together. */
const SUPPORTING = 0.5;

/** How many ordinary words an error code or id counts as. */
const CODE_WEIGHT = 4;

interface Entry extends Wording {
  article: Article;
  /** Where each passage starts in `text`. */
  starts: number[];
}

/** Kept for as long as its article is, so that a change to one file does not mean reading every word again. */
const ENTRIES = new WeakMap<Article, Entry>();

/** One index for every knowledge base, so that scores compare across them. */
export function createWordIndex(articles: readonly Article[]): WordIndex {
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
  const relevanceOf = relevanceIn(vocabulary);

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

  function coverage(query: string): (article: Article) => number[] {
    const codes = codesIn(query)
      .flatMap(termsOf)
      .filter((term) => vocabulary.terms.has(term));
    const weightOf = (term: string): number => rarityOf(term, vocabulary) * (codes.includes(term) ? CODE_WEIGHT : 1);
    const rarities = new Map(queryTerms(query).map((term) => [term, weightOf(term)]));
    const weigh = (terms: Iterable<string>): number =>
      [...terms].reduce((sum, term) => sum + (rarities.get(term) ?? 0), 0);
    const whole = weigh(rarities.keys()) || 1;
    return (article) => {
      const { title = [], text = [], starts = [] } = ENTRIES.get(article) ?? {};
      return starts.map((start, index) => {
        const held = title.concat(text.slice(start, starts[index + 1])).filter((term) => rarities.has(term));
        return weigh(new Set(held)) / whole;
      });
    };
  }

  function search(query: string, scope: Scope = () => true): WordHit[] {
    const sequence = queryTerms(query);
    const scores = scoresFor(sequence);
    const best: { entry: Entry; score: number }[] = [];
    entries.forEach((entry, index) => {
      const score = scores[index] ?? 0;
      if (score <= (best[MAX_CANDIDATES - 1]?.score ?? 0) || !scope(entry.article)) return;
      best.splice(best.findLastIndex((hit) => hit.score >= score) + 1, 0, { entry, score });
      best.splice(MAX_CANDIDATES);
    });

    const terms = [...new Set(sequence)];
    const asked = new Set(terms);
    const coverageOf = coverage(query);
    return best.flatMap(({ entry, score }) => {
      const { article, title, text } = entry;
      const shares = coverageOf(article);
      const passage = article.passages[shares.indexOf(Math.max(...shares))];
      const shared = { title: title.filter((term) => asked.has(term)), text: text.filter((term) => asked.has(term)) };
      const held = new Set([...shared.title, ...shared.text]);
      const matched = terms.filter((term) => held.has(term));
      return passage ? [{ article, passage, score, matched, relevance: relevanceOf(terms, entry, shared) }] : [];
    });
  }

  return { english: isEnglish(vocabulary), search, coverage };
}

function queryTerms(query: string): string[] {
  return termsOf(query).slice(0, MAX_QUERY_TERMS);
}

function entriesOf(articles: readonly Article[]): Entry[] {
  const termsIn = termsInBulk();
  return articles.map((article) => {
    const known = ENTRIES.get(article);
    if (known) return known;

    const summary = termsIn(summaryOf(article));
    const passages = article.passages.map(({ headings, text, pictures }) =>
      termsIn([...headings, text, ...pictures].join("\n")),
    );
    const starts: number[] = [];
    let start = summary.length;
    for (const { length } of passages) {
      starts.push(start);
      start += length;
    }
    const entry = { article, title: termsIn(article.title), text: summary.concat(...passages), starts };
    ENTRIES.set(article, entry);
    return entry;
  });
}
