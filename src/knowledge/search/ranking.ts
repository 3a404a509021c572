import type { Article } from "../article.ts";
import type { Vector } from "../embedding/model.ts";
import type { MeaningIndex } from "./meaning-index.ts";
import type { Hit, Scope, WordIndex } from "./word-index.ts";

/** A passage's score: its own similarity to the query, that of its article's title and summary, and shared words. */
const WEIGHT = { passage: 0.82, summary: 0.18, words: 0.09 };
/** How many articles each kind of search puts forward to be scored in full. */
const PUT_FORWARD = { meaning: 20, words: 5 };
/** A longer query is a pasted log or thread, and its question is at one end. */
const QUERY_ENDS = { start: 900, end: 500 };

/** One query against the library. */
export interface Ranking {
  query: string;
  vector: Vector;
  /** Best first, and several from one article where several score well. */
  hits: Hit[];
  /** The mean and spread of its similarity to every passage. */
  background: { mean: number; deviation: number };
  scoreOf(article: Article): number;
}

export interface Indexes {
  words: WordIndex;
  meaning: MeaningIndex;
}

export function shortened(query: string): string {
  const { start, end } = QUERY_ENDS;
  return query.length > start + end ? `${query.slice(0, start)}\n${query.slice(-end)}`.toWellFormed() : query;
}

/** Ranks several queries in one pass over the vectors. */
export async function rank(texts: readonly string[], indexes: Indexes, scope: Scope): Promise<Ranking[]> {
  const queries = texts.map(shortened);
  const vectors = await indexes.meaning.embed(queries);
  const similarities = await indexes.meaning.compare(vectors);
  return vectors.map((vector, index) => {
    const query = queries[index] ?? "";
    return { query, vector, ...ranked(query, similarities[index] ?? new Float32Array(), indexes, scope) };
  });
}

function ranked(query: string, similarities: Float32Array, { words, meaning }: Indexes, scope: Scope): Omit<Ranking, "query" | "vector"> {
  const at = (row: number | undefined): number => similarities[row ?? -1] ?? 0;
  const coverageOf = words.coverage(query);

  function hitsIn(article: Article): Hit[] {
    const rows = meaning.rows.get(article);
    const shares = coverageOf(article);
    return article.passages.map((passage, index) => {
      const byMeaning = WEIGHT.passage * at(rows?.passages[index]) + WEIGHT.summary * at(rows?.summary);
      return { article, passage, score: byMeaning + WEIGHT.words * (shares[index] ?? 0) };
    });
  }

  const nearest: { article: Article; score: number }[] = [];
  let [count, sum, squares] = [0, 0, 0];
  for (const [article, rows] of meaning.rows) {
    let best = 0;
    for (const row of rows.passages) {
      const similarity = at(row);
      best = Math.max(best, similarity);
      count++;
      sum += similarity;
      squares += similarity ** 2;
    }
    const score = WEIGHT.passage * best + WEIGHT.summary * at(rows.summary);
    if (score <= (nearest[PUT_FORWARD.meaning - 1]?.score ?? 0) || !scope(article)) continue;
    nearest.splice(nearest.findLastIndex((near) => near.score >= score) + 1, 0, { article, score });
    nearest.splice(PUT_FORWARD.meaning);
  }

  const candidates = [...nearest, ...words.search(query, scope).slice(0, PUT_FORWARD.words)].map(({ article }) => article);
  const mean = sum / count;
  return {
    hits: [...new Set(candidates)].flatMap(hitsIn).sort((a, b) => b.score - a.score),
    background: { mean, deviation: Math.sqrt(Math.max(0, squares / count - mean ** 2)) },
    scoreOf: (article) => Math.max(...hitsIn(article).map(({ score }) => score)),
  };
}
