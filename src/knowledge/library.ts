import MiniSearch from "minisearch";
import type { Article } from "./articles.ts";
import { convictionIn, isEnglish } from "./conviction.ts";
import { termsOf } from "./terms.ts";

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

/** One index for every knowledge base, so that scores compare across them. */
export function createLibrary(articles: readonly Article[]): Library {
  const entries = articles.map((article) => ({
    article,
    title: termsOf(article.title),
    passages: article.passages.map(termsOf),
    text: termsOf([article.question ?? "", ...article.passages].join("\n")),
  }));
  const index = new MiniSearch<{ id: number; title: string; opening: string; text: string }>({
    fields: ["title", "opening", "text"],
    tokenize: (terms) => terms.split(" "),
    searchOptions: {
      boost: { opening: SUPPORTING },
      boostTerm: (term) => (term.includes("+") ? SUPPORTING : 1),
      // With `d`, any mention of a word earns a bonus, which favours long articles.
      bm25: { k: 1.2, b: 0.7, d: 0 },
    },
  });
  index.addAll(
    entries.map(({ title, text }, id) => ({
      id,
      title: withPairs(title),
      opening: withPairs(text.slice(0, OPENING_TERMS)),
      text: withPairs(text),
    })),
  );

  const weigh = rarityIn(entries.map(({ title, text }) => [...title, ...text]));
  const convictionOf = convictionIn(entries);

  function search(query: string, kb?: string): Hit[] {
    const sequence = termsOf(query).slice(0, MAX_QUERY_TERMS);
    const terms = [...new Set(sequence)];
    const results = index.search([...new Set(withPairs(sequence).split(" "))].join(" "), {
      filter: ({ id }) => kb === undefined || entries[id]?.article.kb === kb,
    });

    // MiniSearch multiplies BM25 by the number of terms matched, which favours long articles that mention everything.
    const ranked = results
      .map(({ id, score, match, queryTerms }) => ({ id, match, score: score / queryTerms.length }))
      .sort((a, b) => b.score - a.score);

    return ranked.slice(0, MAX_HITS).flatMap(({ id, score, match }): Hit[] => {
      const entry = entries[id];
      if (!entry || entry.passages.length === 0) return [];

      const matched = terms.filter((term) => Object.hasOwn(match, term));
      const weights = entry.passages.map((passage) => weigh(matched.filter((term) => passage.includes(term))));
      const passage = weights.indexOf(Math.max(...weights));
      return [{ article: entry.article, passage, score, matched, conviction: convictionOf(terms, id) }];
    });
  }

  return { articles, english: isEnglish(entries), search };
}

/** Neighbouring words also count as one term, so "credit card" ranks above "credit" and "card" apart. */
function withPairs(terms: readonly string[]): string {
  return [...terms, ...terms.slice(1).map((term, index) => `${terms[index]}+${term}`)].join(" ");
}

/** Sums the rarity of terms. Each weighs up to 1, as does a term that no document holds. */
function rarityIn(documents: readonly string[][]): (terms: readonly string[]) => number {
  const holders = new Map<string, number>();
  for (const term of documents.flatMap((terms) => [...new Set(terms)])) holders.set(term, (holders.get(term) ?? 0) + 1);

  const rarity = (term: string): number =>
    Math.log(1 + documents.length / (holders.get(term) ?? 1)) / Math.log(1 + documents.length);
  return (terms) => terms.reduce((total, term) => total + rarity(term), 0);
}
