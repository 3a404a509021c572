import { z } from "zod";
import { Usage } from "./usage.ts";

/** What a ticket took up to its first result, before any person had a hand in it. That is all that a shadow ever does. */
export const FirstPass = z.object({
  at: z.string(),
  /** It reached an answer or a proposal, and needed nobody for more than an approval. */
  answered: z.boolean(),
  /** Priced with a warm cache: a shadow sees only a sample of tickets, so its own is colder than it would be live. */
  usage: Usage,
  seconds: z.number(),
  specialists: z.number(),
  /** Null when fewer than two specialists reported. */
  secondAddedFact: z.boolean().nullable(),
  spoiled: z.enum(["changed", "failed", "capped"]).nullable(),
});
export type FirstPass = z.infer<typeof FirstPass>;
