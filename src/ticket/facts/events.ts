import { z } from "zod";
import { event, type Folds } from "../event-shape.ts";
import { Fact } from "./fact.ts";

/** The records that a finished action changed, as they are now. Empty when they could not be read. */
export const FactEvent = event("RecordsReread", { target: z.string(), facts: z.array(Fact) });
export type FactEvent = z.infer<typeof FactEvent>;

export interface FactsState {
  /** Facts that replace what the first `runs` runs found about a record, since an action has changed it. */
  rereads: { target: string; facts: Fact[]; runs: number }[];
}

export const NO_FACTS: FactsState = { rereads: [] };

export const factFolds: Folds<FactEvent> = {
  RecordsReread: ({ rereads, runs }, { target, facts }) => ({
    rereads: [...rereads, { target, facts, runs: runs.length }],
  }),
};
