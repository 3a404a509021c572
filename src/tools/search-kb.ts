import { z } from "zod";
import type { Hit, Library } from "../knowledge/library.ts";
import { MAX_ARTICLES_PER_SPECIALIST } from "../ticket/answer.ts";
import type { Fact } from "../ticket/report.ts";
import type { Tool } from "./tool.ts";

/** A runner-up is worth its tokens when it scores this share of the best. */
const CLOSE_SECOND = 0.6;

export const searchKb: Tool = {
  name: "search_kb",
  description: "Search the help-centre articles.",
  input: z.strictObject({ query: z.string() }),
  subject: "the knowledge base",
  prefetch: (topics) => topics.map((query) => ({ query })),
  async run({ query }, { library, kbs, maxPassages = Infinity }) {
    return closestHits(library, String(query), kbs)
      .slice(0, maxPassages)
      .map((hit) => ({ fact: passageFact(hit) }));
  },
};

export function closestHits(library: Library, query: string, kbs: readonly string[]): Hit[] {
  // The library holds only what some specialist reads, so an agent with several knowledge bases has them all.
  const hits = library.search(query, kbs.length === 1 ? kbs[0] : undefined);
  return hits
    .filter(({ score }) => score >= CLOSE_SECOND * (hits[0]?.score ?? 0))
    .slice(0, MAX_ARTICLES_PER_SPECIALIST);
}

/** The fact is the whole passage, so a remedy of two steps cannot arrive as one. */
export function passageFact({ article, passage }: Hit): Fact {
  const source = `${article.kb}:${article.id}`;
  return {
    key: `${source}#${passage + 1}`,
    value: article.passages[passage] ?? "",
    source,
    title: article.author ? `${article.title}, saved by ${article.author}` : article.title,
    article: article.id,
    ...(article.url && { url: article.url }),
    ...(article.internal && { internal: true }),
  };
}
