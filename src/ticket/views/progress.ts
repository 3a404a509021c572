import { currentRuns, findRun } from "../lookups.ts";
import { isRejected } from "../plans/index.ts";
import type { Run } from "../runs/index.ts";
import type { Ticket } from "../state.ts";

export interface TaskProgress {
  id: string;
  agent: string;
  status: "waiting" | "working" | "done" | "rejected" | "failed" | "skipped";
  dependsOn: string[];
  reviewOf: string[];
  /** The task that delegated it. */
  parent: string | null;
  /** How many times it has been started afresh. */
  attempts: number;
}

export function progressOf(ticket: Ticket): TaskProgress[] {
  return currentRuns(ticket)
    .filter(({ kind }) => kind === "task" || kind === "review")
    .map((run) => {
      const { id, agent, dependsOn, reviewOf } = run.task;
      const attempts = ticket.runs.filter((other) => other.task.id === id && other.attempt > 0).length;
      const parent = findRun(ticket, run.parent?.runId)?.task.id ?? null;
      return { id, agent, status: statusOfTask(ticket, run), dependsOn, reviewOf, parent, attempts };
    });
}

function statusOfTask(ticket: Ticket, run: Run): TaskProgress["status"] {
  const { status, outcome } = run;
  if (status === "queued" || status === "running") return "working";
  if (!outcome || outcome.kind === "over_budget") return "waiting";
  if (outcome.kind === "failed" || outcome.kind === "skipped") return outcome.kind;
  return isRejected(ticket, run) ? "rejected" : "done";
}

/** Most tickets are one or two tasks that have nothing to do with each other, and need none of the means to coordinate. */
export function isCoordinated(ticket: Ticket): boolean {
  const linked = ({ kind, task, parent }: Run): boolean =>
    kind === "task" && (task.dependsOn.length > 0 || parent !== undefined);
  return ticket.plan !== undefined || currentRuns(ticket).some(linked);
}
