import { z } from "zod";
import type { Tool } from "./tool.ts";

export const searchKb: Tool = {
  name: "search_kb",
  description: "Search the help-centre articles.",
  input: z.strictObject({ query: z.string() }),
  subject: "the knowledge base",
  prefetch: (queries) => queries.map((query) => ({ query })),
  run: async ({ query }, { passagesFor }) => (await passagesFor(String(query))).map((fact) => ({ fact })),
};
