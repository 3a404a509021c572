import { z } from "zod";

// Each task ends with a short field, because a list may stop early when its items end in free text.
export const PlanOutput = z.object({
  tasks: z.array(z.object({ prompt: z.string(), agent: z.string() })),
  unowned: z.string(),
});
export type PlanOutput = z.infer<typeof PlanOutput>;

/** After a reply or an edit. */
export const ChangesOutput = PlanOutput.extend({ dropped: z.array(z.string()) });
export type ChangesOutput = z.infer<typeof ChangesOutput>;
