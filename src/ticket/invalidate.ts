import type { Draft } from "./draft.ts";
import type { Task } from "./plan.ts";
import { currentRuns, plannedRuns, plannedTasks, type Run } from "./runs.ts";
import type { Ticket } from "./state.ts";

/** Those runs, and every run that used their results, was delegated by them or relays an answer to them. */
function withDependents(ticket: Ticket, runs: readonly Run[]): Run[] {
  const fallen = new Set(runs.map(({ id }) => id));
  const restsOn = ({ uses, parent, answers }: Run): (string | undefined)[] => [
    ...uses,
    parent?.runId,
    ticket.requests.find(({ id }) => id === answers)?.from,
  ];
  for (let size = -1; size !== fallen.size; ) {
    size = fallen.size;
    for (const run of currentRuns(ticket)) if (restsOn(run).some((id) => id && fallen.has(id))) fallen.add(run.id);
  }
  return currentRuns(ticket).filter(({ id }) => fallen.has(id));
}

/**
 * Sets those runs aside with everything that rests on them, finished or running, and so their facts and approvals too.
 * Gives the planned tasks that fell only because they used them, which are still to be done.
 */
export function invalidate(draft: Draft, which: (run: Run) => boolean, reason: string): Run[] {
  const planned = plannedRuns(draft.ticket);
  const chosen = currentRuns(draft.ticket).filter(which);
  const fallen = withDependents(draft.ticket, chosen);
  draft.withdrawRuns((run) => fallen.includes(run), reason);
  return fallen.filter((run) => planned.includes(run) && !chosen.includes(run) && !run.automatic);
}

/** Queues a task again. It keeps its id, so whatever waits on it now waits on the new run. */
export function redo(draft: Draft, run: Run, feedback: readonly string[] = []): void {
  draft.queue({ kind: run.kind, task: run.task, redo: { feedback: [...(run.redo?.feedback ?? []), ...feedback] } });
}

/** After a change of plan, a task that waited on one that is gone waits on that specialist's new work, if it has any. */
export function rewire(draft: Draft): void {
  for (const { id: runId, status, task } of plannedRuns(draft.ticket)) {
    if (status !== "blocked") continue;
    const successors = (ids: readonly string[]): string[] => [
      ...new Set(ids.flatMap((id) => successorsOf(draft.ticket, id, task))),
    ];
    const [dependsOn, reviewOf] = [successors(task.dependsOn), successors(task.reviewOf)];
    if (task.reviewOf.length > 0 && reviewOf.length === 0)
      draft.withdrawRuns(({ id }) => id === runId, "There is nothing left for it to review.");
    else if (dependsOn.join() !== task.dependsOn.join()) draft.add({ type: "RunRewired", runId, dependsOn, reviewOf });
  }
}

function successorsOf(ticket: Ticket, taskId: string, waiting: Task): string[] {
  const planned = plannedRuns(ticket);
  if ([...plannedTasks(ticket), ...(ticket.denied?.tasks ?? [])].some(({ id }) => id === taskId)) return [taskId];
  const agent = ticket.runs.findLast(({ task }) => task.id === taskId)?.agent;
  const heirs = planned.filter((run) => run.kind === "task" && run.agent === agent && agent !== waiting.agent);
  return heirs.map(({ task }) => task.id);
}
