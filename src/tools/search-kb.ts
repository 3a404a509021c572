import { z } from "zod";
import type { Hit } from "../knowledge/library.ts";
import { MAX_ARTICLES_PER_SPECIALIST } from "../ticket/answer.ts";
import type { Fact } from "../ticket/report.ts";
import type { Tool } from "./tool.ts";

export const searchKb: Tool = {
  name: "search_kb",
  description: "Search your help-centre articles. Gives the best passage of the best few.",
  input: z.strictObject({ query: z.string() }),
  subject: "the knowledge base",
  prefetch: (task) => ({ query: task }),
  async run({ query }, { library, kb }) {
    const hits = library.search(String(query), kb).slice(0, MAX_ARTICLES_PER_SPECIALIST);
    return hits.map((hit) => ({ fact: passageFact(hit) }));
  },
};

/** The fact is the whole passage, so a remedy of two steps cannot arrive as one. */
function passageFact({ article, passage }: Hit): Fact {
  const source = `${article.kb}:${article.id}`;
  return {
    key: `${source}#${passage + 1}`,
    value: article.passages[passage] ?? "",
    source,
    title: article.author ? `${article.title}, saved by ${article.author}` : article.title,
    article: article.id,
  };
}
