import { z } from "zod";

/** Key and value come from a tool's own output, never from a model's wording. */
export const Fact = z.object({
  key: z.string(),
  value: z.string(),
  /** Where to look it up, such as `billing:kb-201` or `invoice:INV-10421`. */
  source: z.string(),
  /** The source as a person would name it. */
  title: z.string(),
  /** The article's id, when the fact is a passage of one. */
  article: z.string().optional(),
  /** The words of that passage that a model relied on. */
  quote: z.string().optional(),
  /** Where a person can open the source. Only an https address is shown as a link. */
  url: z.string().optional(),
  /** For the support team only. It must not reach the draft for the customer. */
  internal: z.literal(true).optional(),
});
export type Fact = z.infer<typeof Fact>;

/** A sum with its working. The key holds the whole value, so that two wordings of one sum are no conflict. */
export function calculationFact(value: string): Fact {
  return { key: `calculation:${value}`, value, source: "calculation", title: "Worked out by code" };
}

/** A fact's title and id, as in "Exports that come back empty (kb-101)". */
export function sourceLabel({ title, article, internal }: Fact): string {
  return article ? `${title} (${article}${internal ? ", internal" : ""})` : title;
}
