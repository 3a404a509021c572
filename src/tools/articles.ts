import { z } from "zod";
import { BadInput, type Tool } from "./tool.ts";

export const searchKb: Tool = {
  name: "search_kb",
  description:
    "Search the help centre by meaning and by words. Gives the best passage of each of the closest articles.",
  input: z.strictObject({
    query: z.string().describe("One question, in the articles' language, worded as a title would be."),
  }),
  subject: "the knowledge base",
  prefetch: ({ queries }) => queries.map((query) => ({ query })),
  run: ({ query }, { passagesFor }) => passagesFor(String(query)),
};

export const readArticle: Tool = {
  name: "read_article",
  description:
    "Read the whole of an article. Use it when a passage is marked as an excerpt and you need what comes before or after.",
  input: z.strictObject({
    id: z.string().describe("The article's id, as its observation gives it."),
    part: z.int().optional().describe("A very long article comes in numbered parts. The default is 1."),
  }),
  subject: "the knowledge base",
  comesWith: [searchKb.name],
  prefetch: () => [],
  async run({ id, part = 1 }, { article }) {
    const found = article(String(id).trim(), Number(part));
    if (!found) throw new BadInput("there is no such article or part. Use an id that a search gave you.");
    return [found];
  },
};
