import { z } from "zod";
import { event, type Folds } from "../event-shape.ts";
import { GrantableLimit } from "./limits.ts";

export const BudgetEvent = event("LimitRaised", { limit: GrantableLimit, to: z.number() });
export type BudgetEvent = z.infer<typeof BudgetEvent>;

export const budgetFolds: Folds<BudgetEvent> = {
  LimitRaised: ({ limits }, { limit, to }) => ({ limits: { ...limits, [limit]: to } }),
};
