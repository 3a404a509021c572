import { remedyOf } from "../actions/index.ts";
import { admitDelegations } from "../budget/index.ts";
import type { Changes } from "../changes.ts";
import { rulesOf } from "../escalations/index.ts";
import { currentRuns, findEscalation, hasFailed, isActive, isOverBudget, isPending, isUnfinished } from "../lookups.ts";
import { awaitedBy, forwardQuestions } from "../peer-questions/index.ts";
import type { Run } from "../runs/index.ts";
import { isClosed, statusOf } from "../state.ts";
import { compositionNeeded } from "./composing.ts";
import { blocker, conclude } from "./conclusion.ts";
import { abandon, applyFailurePolicy } from "./failure.ts";
import { blockedRuns, childrenOf, declinedRuns, isReady, plannedRuns, untriedSpecialist, upstreamOf } from "./graph.ts";
import { invalidate, redo, rewire } from "./invalidate.ts";
import { assignmentOf, isReview, type Task, TRIAGING, taskFor } from "./plan.ts";
import { soundReports } from "./proposals.ts";
import { reviewNeeded } from "./review.ts";

export const LOOKING_AGAIN = "Backline is looking at the ticket again.";

/** The one scheduler. It starts what can start, and once nothing is under way, escalates or answers. */
export function advance(changes: Changes, isPlanFresh = false): void {
  if (isClosed(changes.ticket)) return;
  applyFailurePolicy(changes);
  releaseReadyRuns(changes, isPlanFresh);
  forwardQuestions(changes);
  resumeParked(changes);
  const { ticket } = changes;
  // A parked run may be waiting for one that the budget stopped, and then only a person can move things on.
  const waiting = ticket.runs.some(({ status }) => status === "parked") && !currentRuns(ticket).some(isOverBudget);
  if (waiting || statusOf(ticket) === "working") return;

  const blocked = blocker(changes.ticket);
  if (blocked || !startMoreWork(changes)) conclude(changes, blocked);
}

/** False when there is nothing more to try. */
function startMoreWork(changes: Changes): boolean {
  const { ticket } = changes;
  const [declinedRun] = declinedRuns(ticket);
  const untried = declinedRun && untriedSpecialist(ticket);
  if (declinedRun && untried) {
    delegate(changes, [
      taskFor(untried, declinedRun.task.prompt, { id: `${untried}-${declinedRun.id}`, replaces: declinedRun.id }),
    ]);
    return true;
  }

  const [waiting] = blockedRuns(ticket);
  if (waiting) {
    const plannerFailed = currentRuns(ticket).some((run) => run.kind === "triage" && hasFailed(run));
    if (!plannerFailed && ticket.runs.some((run) => isReady(ticket, run))) {
      changes.queue({ ...TRIAGING, betweenWaves: true });
    } else {
      abandon(changes, waiting, "the rest of the plan could not be run.");
      advance(changes);
    }
    return true;
  }

  const last = reviewNeeded(ticket, soundReports(ticket)) ?? compositionNeeded(ticket);
  if (!last) return false;
  changes.queue(last);
  releaseReadyRuns(changes, true);
  return true;
}

/** Starts every task whose upstream is done. In waves, a task that has not run before also waits until the planner has looked again. */
function releaseReadyRuns(changes: Changes, isPlanFresh: boolean): void {
  const { ticket } = changes;
  if (ticket.runs.some((run) => run.kind === "triage" && isActive(run))) return;

  for (const run of blockedRuns(ticket)) {
    const free = isPlanFresh || ticket.policy.mode === "full" || run.redo;
    if (!free || !isReady(ticket, run)) continue;
    changes.add({ type: "RunReady", runId: run.id, uses: upstreamOf(ticket, run).map(({ id }) => id) });
  }
}

/** A run resumes when it has nothing left to wait for: no person, no action, no child and no peer. */
export function resumeParked(changes: Changes): void {
  const { ticket } = changes;
  const triaging = ticket.runs.some((run) => run.kind === "triage" && isUnfinished(run));
  for (const run of ticket.runs.filter(({ status }) => status === "parked")) {
    const asked = run.waits.map(({ escalationId }) => findEscalation(ticket, escalationId));
    const onPeople = asked.some((escalation) => escalation?.status === "open");
    const onActions = run.waits.some(({ escalationId }) => remedyOf(ticket, escalationId)?.ending === null);
    // After a change to the ticket, an action is asked for again only if triage keeps the task that wanted it.
    const onTriage = triaging && asked.some((escalation) => escalation?.kind === "approval");
    const onAgents = childrenOf(ticket, run).some(isPending) || awaitedBy(ticket, run).length > 0;
    if (!onPeople && !onActions && !onTriage && !onAgents) changes.add({ type: "RunResumed", runId: run.id });
  }
}

/**
 * Admits the tasks whole or not at all. Each takes the place of its specialist's earlier work, and whatever had used that
 * work is done again, as are the tasks in `undone`.
 */
export function delegate(changes: Changes, tasks: readonly Task[], undone: readonly Run[] = []): void {
  const size = tasks.filter((task) => !isReview(task)).length;
  const admission = admitDelegations(changes.ticket, size);
  const admitted = admission.admitted || size === 0 ? tasks : [];
  if (!admission.admitted && size > 0)
    changes.add({ type: "DelegationDenied", tasks: [...tasks], reason: admission.reason });

  const superseded = (run: Run): boolean =>
    admitted.some(
      (task) =>
        task.id === run.task.id ||
        (task.agent === run.agent && run.kind === "task" && !task.alongside && !isReview(task)),
    );
  if (admitted.length > 0)
    changes.withdrawEscalations((escalation) => rulesOf(escalation).followsFindings, LOOKING_AGAIN);
  const planned = plannedRuns(changes.ticket);
  const users = invalidate(changes, (run) => planned.includes(run) && superseded(run), LOOKING_AGAIN);

  for (const task of admitted) changes.queue(assignmentOf(task));
  for (const run of [...undone, ...users]) if (!superseded(run)) redo(changes, run);
  rewire(changes);
  advance(changes, admitted === tasks);
}
