import type { Doubt, SearchMethod } from "../../ticket/facts/index.ts";
import type { Article } from "../article.ts";
import type { Vector } from "../embedding/model.ts";
import type { Hit, Scope } from "./word-index.ts";

/** How many articles a search gives. */
export const MAX_HITS = 3;

interface Match {
  /** Best first, one for each article. */
  hits: Hit[];
  /** Why the first hit may not answer the query. Null when it can be quoted as the answer. */
  doubt: Doubt | null;
}

/** One library, searched by meaning and words together, or by words alone. */
export interface Searcher {
  by: SearchMethod;
  /** The separate things that a request asks. Always at least one. */
  questionsIn(request: string): Promise<string[]>;
  search(query: string, scope?: Scope): Promise<Match>;
  /** Absent without the model. */
  embed?(texts: readonly string[]): Promise<Vector[]>;
}

/** An article and its translations say the same, so they count as one. */
export function isSameArticle(a: Article, b: Article): boolean {
  return a.kb === b.kb && (a.translationOf ?? a.id) === (b.translationOf ?? b.id);
}

export function firstOfEachArticle<Found extends Hit>(hits: readonly Found[], most: number): Found[] {
  const firsts: Found[] = [];
  for (const hit of hits) {
    if (firsts.length < most && !firsts.some(({ article }) => isSameArticle(article, hit.article))) firsts.push(hit);
  }
  return firsts;
}
