import { reportsOf } from "../facts/index.ts";
import { isAside } from "../lookups.ts";
import type { Ticket } from "../state.ts";
import type { Assignment, RunEvent } from "./events.ts";

export function runQueued(ticket: Ticket, assignment: Assignment): RunEvent {
  // A run that takes over a declined task is given the whole board.
  const reporters = assignment.task.replaces ? reportsOf(ticket).filter(({ report }) => report.facts.length > 0) : [];
  // Once one run has given up on the model, the rest of the round does not wait to find out again.
  const fallback = ticket.runs.find((run) => run.round === ticket.round && run.fallback && !isAside(run))?.fallback;
  return {
    type: "RunQueued",
    runId: `run-${ticket.runs.length + 1}`,
    ...assignment,
    ...(reporters.length > 0 && { uses: reporters.map(({ run }) => run.id) }),
    ...(fallback && { fallback }),
  };
}
