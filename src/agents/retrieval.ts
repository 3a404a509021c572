import { type Article, SHARED } from "../knowledge/article.ts";
import { excerptOf } from "../knowledge/excerpt.ts";
import { languageOf } from "../knowledge/language.ts";
import { searchByMeaning } from "../knowledge/search/by-meaning.ts";
import { searchByWords } from "../knowledge/search/by-words.ts";
import type { Searcher } from "../knowledge/search/searcher.ts";
import type { Hit, Scope } from "../knowledge/search/word-index.ts";
import type { Fact, Search } from "../ticket/facts/index.ts";
import type { Specialist, Team } from "./team.ts";

/** A search as the journal keeps it, and the article behind its best passage. */
export interface SearchResult {
  search: Search;
  article: Article | undefined;
}

/** By meaning when the index is ready, and by words until then. */
export async function searcherFor({ library, meaning }: Pick<Team, "library" | "meaning">): Promise<Searcher> {
  const index = await meaning?.indexOf(library);
  return index ? searchByMeaning({ words: library.words, meaning: index }) : searchByWords(library.words);
}

export function reads({ kbs }: Specialist, kb: string): boolean {
  return kb === SHARED || kbs.includes(kb);
}

export function scopeOf(specialist: Specialist): Scope {
  return ({ kb }) => reads(specialist, kb);
}

/** The knowledge base that a passage came from. */
export function kbOf({ source, article = "" }: Fact): string {
  return source.slice(0, -article.length - 1);
}

export async function find(question: string, searcher: Searcher, scope?: Scope): Promise<SearchResult> {
  const { hits, doubt } = await searcher.search(question, scope);
  const [best] = hits;
  const search: Search = {
    question,
    by: searcher.by,
    passages: hits.map(passageFact),
    doubt: doubt ?? (best?.article.internal ? "internal" : null),
    languages: { question: await languageOf(question), passage: best && (await languageOf(best.passage.text)) },
  };
  return { search, article: best?.article };
}

/** The fact is the whole excerpt, so a remedy of two steps cannot arrive as one. */
export function passageFact({ article, passage }: Hit): Fact {
  const { start, text } = excerptOf(article, passage);
  return articleFact(article, String(start + 1), text);
}

/** `place` says which part of the article the text is. */
export function articleFact(article: Article, place: string, text: string): Fact {
  const source = `${article.kb}:${article.id}`;
  return {
    key: `${source}#${place}`,
    value: text,
    source,
    title: article.author ? `${article.title}, saved by ${article.author}` : article.title,
    article: article.id,
    ...(article.url && { url: article.url }),
    ...(article.internal && { internal: true }),
  };
}
