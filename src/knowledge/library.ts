import type { Article } from "./article.ts";
import { type Policies, policiesOf } from "./policies.ts";
import { createWordIndex, type WordIndex } from "./search/word-index.ts";

/** Every knowledge base's articles at one moment. It never changes: an edit makes a new one. */
export interface Library {
  articles: readonly Article[];
  words: WordIndex;
  policies: Policies;
}

export function createLibrary(articles: readonly Article[]): Library {
  return { articles, words: createWordIndex(articles), policies: policiesOf(articles) };
}
