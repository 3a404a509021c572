import { z } from "zod";
import { Denial } from "../budget/index.ts";
import { event } from "../event-shape.ts";
import { Policy, Task } from "./plan.ts";

/** With no objections, the work is accepted. */
export const Review = z.object({ objections: z.array(z.object({ taskId: z.string(), feedback: z.string() })) });
export type Review = z.infer<typeof Review>;

export const PlanEvent = z.discriminatedUnion("type", [
  event("RoundStarted", {}),
  event("PlanAdopted", { goal: z.string().optional(), policy: Policy }),
  event("ReworkOrdered", { reviewer: z.string(), ...Review.shape }),
  event("DelegationDenied", { tasks: z.array(Task), reason: Denial }),
  event("TicketAnswered", {}),
]);
export type PlanEvent = z.infer<typeof PlanEvent>;
