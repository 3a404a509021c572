import { postsOwed } from "./posts.ts";
import { isActive, type Run } from "./runs.ts";
import type { Ticket } from "./state.ts";

export type Effect =
  /** `leg` changes when a run resumes, so that its new job is not taken for the one that parked it. */
  | { type: "run"; runId: string; agent: string; leg: number }
  | { type: "remedy"; escalationId: string }
  | { type: "post"; key: string; edition: number };

/** An effect is owed until its result is in the journal, which is why no outbox is needed. */
export function owed(ticket: Ticket): Effect[] {
  return [
    ...postsOwed(ticket).map(({ key, edition }): Effect => ({ type: "post", key, edition })),
    ...ticket.remedies.flatMap(({ escalationId, ending }): Effect[] =>
      ending ? [] : [{ type: "remedy", escalationId }],
    ),
    ...runnable(ticket).map(({ id, agent, attempt, claims }): Effect => {
      return { type: "run", runId: id, agent, leg: attempt - claims };
    }),
  ];
}

/** Runs past the limit wait for an earlier one to finish. */
export function runnable({ runs, limits }: Ticket): Run[] {
  const runningFirst = (a: Run, b: Run): number => Number(b.status === "running") - Number(a.status === "running");
  return runs.filter(isActive).sort(runningFirst).slice(0, limits.runsAtOnce);
}
