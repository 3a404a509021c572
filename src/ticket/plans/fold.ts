import type { Denial } from "../budget/index.ts";
import type { Folds } from "../event-shape.ts";
import type { PlanEvent, Review } from "./events.ts";
import type { Task } from "./plan.ts";

export interface PlansState {
  /** Delegations are budgeted by the round, which starts with a person's message. */
  round: number;
  goal: string | null;
  /** Each time that a reviewer sent work back. */
  reworks: (Review & { round: number; reviewer: string })[];
  /** Tasks that the budget refused, which a person can still let through. */
  denied: { tasks: Task[]; reason: Denial } | null;
}

export const NO_PLAN: PlansState = { round: 1, goal: null, reworks: [], denied: null };

export const planFolds: Folds<PlanEvent> = {
  RoundStarted: ({ round }) => ({ round: round + 1, emptyInARow: 0 }),
  PlanAdopted: (ticket, { goal, policy }) => ({ goal: goal ?? ticket.goal, policy }),
  ReworkOrdered: ({ reworks, round }, { reviewer, objections }) => ({
    reworks: [...reworks, { round, reviewer, objections }],
  }),
  DelegationDenied: (_, { tasks, reason }) => ({ denied: { tasks, reason } }),
  TicketAnswered: () => ({}),
};
