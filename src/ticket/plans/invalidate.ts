import type { Changes } from "../changes.ts";
import { currentRuns } from "../lookups.ts";
import type { Run } from "../runs/index.ts";
import type { Ticket } from "../state.ts";
import { plannedRuns, plannedTasks } from "./graph.ts";
import type { Task } from "./plan.ts";

/** The given runs, and every run that used their results, was delegated by them or relays an answer to them. */
function withDependents(ticket: Ticket, runs: readonly Run[]): Run[] {
  const affected = new Set(runs.map(({ id }) => id));
  const restsOn = ({ uses, parent, answers }: Run): (string | undefined)[] => [
    ...uses,
    parent?.runId,
    ticket.peerQuestions.find(({ id }) => id === answers)?.from,
  ];
  for (let size = -1; size !== affected.size; ) {
    size = affected.size;
    for (const run of currentRuns(ticket)) if (restsOn(run).some((id) => id && affected.has(id))) affected.add(run.id);
  }
  return currentRuns(ticket).filter(({ id }) => affected.has(id));
}

/**
 * Withdraws the runs that `which` picks and every run that rests on them, finished or not, which removes their facts and approvals too.
 * Gives the planned tasks that were withdrawn only because they used those results, and so must be done again.
 */
export function invalidate(changes: Changes, which: (run: Run) => boolean, reason: string): Run[] {
  const planned = plannedRuns(changes.ticket);
  const chosen = currentRuns(changes.ticket).filter(which);
  const affected = withDependents(changes.ticket, chosen);
  changes.withdrawRuns((run) => affected.includes(run), reason);
  return affected.filter((run) => planned.includes(run) && !chosen.includes(run) && !run.automatic);
}

/** Queues a task again. It keeps its id, so whatever waits on it now waits on the new run. */
export function redo(changes: Changes, run: Run, feedback: readonly string[] = []): void {
  changes.queue({ kind: run.kind, task: run.task, redo: { feedback: [...(run.redo?.feedback ?? []), ...feedback] } });
}

/** After a change of plan, a task that waited on one that is gone waits on that specialist's new work, if it has any. */
export function rewire(changes: Changes): void {
  for (const { id: runId, status, task } of plannedRuns(changes.ticket)) {
    if (status !== "blocked") continue;
    const successors = (ids: readonly string[]): string[] => [
      ...new Set(ids.flatMap((id) => successorsOf(changes.ticket, id, task))),
    ];
    const [dependsOn, reviewOf] = [successors(task.dependsOn), successors(task.reviewOf)];
    if (task.reviewOf.length > 0 && reviewOf.length === 0)
      changes.withdrawRuns(({ id }) => id === runId, "There is nothing left for it to review.");
    else if (dependsOn.join() !== task.dependsOn.join())
      changes.add({ type: "RunRewired", runId, dependsOn, reviewOf });
  }
}

function successorsOf(ticket: Ticket, taskId: string, waiting: Task): string[] {
  const planned = plannedRuns(ticket);
  if ([...plannedTasks(ticket), ...(ticket.denied?.tasks ?? [])].some(({ id }) => id === taskId)) return [taskId];
  const agent = ticket.runs.findLast(({ task }) => task.id === taskId)?.agent;
  const successors = planned.filter((run) => run.kind === "task" && run.agent === agent && agent !== waiting.agent);
  return successors.map(({ task }) => task.id);
}
