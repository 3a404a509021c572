import type { Article } from "../article.ts";
import type { Vector } from "../embedding/model.ts";
import type { MeaningIndex } from "./meaning-index.ts";
import { shortened } from "./sentences.ts";
import type { Hit, Scope, WordIndex } from "./word-index.ts";

/** A passage's score: its own similarity to the query, that of its article's title and summary, and shared words. */
const WEIGHT = { passage: 0.81, summary: 0.19, words: 0.12 };
/** How many articles each kind of search puts forward to be scored in full. */
const PUT_FORWARD = { meaning: 20, words: 5 };

/** A library of a few passages has no mean of its own worth taking, so the mean starts from these. */
const STARTING_MEAN = { passages: 3, similarity: 0.77 };

export interface RankedHit extends Hit {
  /** Of the passage alone to the query. */
  similarity: number;
}

/** One query against the library. */
export interface Ranking {
  query: string;
  vector: Vector;
  /** Best first, and several from one article where several score well. */
  hits: RankedHit[];
  /** Over every passage. A query in the library's own jargon is near all of them. */
  meanSimilarity: number;
  scoreOf(article: Article): number;
}

export interface Indexes {
  words: WordIndex;
  meaning: MeaningIndex;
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

function ranked(
  query: string,
  similarities: Float32Array,
  { words, meaning }: Indexes,
  scope: Scope,
): Omit<Ranking, "query" | "vector"> {
  const at = (row: number | undefined): number => similarities[row ?? -1] ?? 0;
  const coverageOf = words.coverage(query);

  function hitsIn(article: Article): RankedHit[] {
    const rows = meaning.rows.get(article);
    const shares = coverageOf(article);
    return article.passages.map((passage, index) => {
      const similarity = at(rows?.passages[index]);
      const byMeaning = WEIGHT.passage * similarity + WEIGHT.summary * at(rows?.summary);
      return { article, passage, similarity, score: byMeaning + WEIGHT.words * (shares[index] ?? 0) };
    });
  }

  const nearest: { article: Article; score: number }[] = [];
  let [count, sum] = [STARTING_MEAN.passages, STARTING_MEAN.passages * STARTING_MEAN.similarity];
  for (const [article, rows] of meaning.rows) {
    let best = 0;
    for (const row of rows.passages) {
      const similarity = at(row);
      best = Math.max(best, similarity);
      count++;
      sum += similarity;
    }
    const score = WEIGHT.passage * best + WEIGHT.summary * at(rows.summary);
    if (score <= (nearest[PUT_FORWARD.meaning - 1]?.score ?? 0) || !scope(article)) continue;
    nearest.splice(nearest.findLastIndex((near) => near.score >= score) + 1, 0, { article, score });
    nearest.splice(PUT_FORWARD.meaning);
  }

  const candidates = [...nearest, ...words.search(query, scope).slice(0, PUT_FORWARD.words)].map(
    ({ article }) => article,
  );
  return {
    hits: [...new Set(candidates)].flatMap(hitsIn).sort((a, b) => b.score - a.score),
    meanSimilarity: sum / count,
    scoreOf: (article) => Math.max(...hitsIn(article).map(({ score }) => score)),
  };
}
