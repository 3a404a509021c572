import { approvalNeeded, soundReports } from "./approval.ts";
import { forwardQuestions } from "./asks.ts";
import { admitDelegations } from "./budget.ts";
import type { Draft } from "./draft.ts";
import { type Escalation, followsAnApproval, type Need, openEscalations } from "./escalation.ts";
import { abandon, applyFailurePolicy, blockedRuns, isReady, release } from "./graph.ts";
import { invalidate, redo, rewire } from "./invalidate.ts";
import { blocker, declinedRuns, doubts, untriedSpecialist } from "./needs.ts";
import { resumeParked } from "./parking.ts";
import { isReview, type Task, taskFor } from "./plan.ts";
import { reviewNeeded } from "./review.ts";
import { assignmentOf, currentRuns, hasFailed, isOverBudget, plannedRuns, type Run, TRIAGING } from "./runs.ts";
import { isClosed, statusOf } from "./state.ts";

export const LOOKING_AGAIN = "Backline is looking at the ticket again.";

/** An escalation that stands only for as long as the findings call for it. */
function followsFromFindings(escalation: Escalation): boolean {
  return escalation.kind !== "question" && escalation.kind !== "approval" && !followsAnApproval(escalation);
}

/** The one scheduler. It starts what can start, and once nothing is under way, escalates or answers. */
export function advance(draft: Draft, plannerHasSpoken = false): void {
  if (isClosed(draft.ticket)) return;
  applyFailurePolicy(draft);
  release(draft, plannerHasSpoken);
  forwardQuestions(draft);
  resumeParked(draft);
  const { ticket } = draft;
  // A parked run may be waiting for one that the budget stopped, and then only a person can move things on.
  const waiting = ticket.runs.some(({ status }) => status === "parked") && !currentRuns(ticket).some(isOverBudget);
  if (waiting || statusOf(ticket) === "working") return;

  const blocked = blocker(draft.ticket);
  if (blocked || !startMoreWork(draft)) conclude(draft, blocked);
}

/** False when there is nothing more to try. */
function startMoreWork(draft: Draft): boolean {
  const { ticket, now } = draft;
  const [orphan] = declinedRuns(ticket);
  const untried = orphan && untriedSpecialist(ticket);
  if (orphan && untried) {
    delegate(draft, [taskFor(untried, orphan.task.prompt, { id: `${untried}-${orphan.id}`, replaces: orphan.id })]);
    return true;
  }

  const [waiting] = blockedRuns(ticket);
  if (waiting) {
    const plannerFailed = currentRuns(ticket).some((run) => run.kind === "triage" && hasFailed(run));
    if (!plannerFailed && ticket.runs.some((run) => isReady(ticket, run))) {
      draft.queue({ ...TRIAGING, betweenWaves: true });
    } else {
      abandon(draft, waiting, "the rest of the plan could not be run.");
      advance(draft);
    }
    return true;
  }

  const review = reviewNeeded(ticket, soundReports(ticket, now));
  if (!review) return false;
  draft.queue(review);
  release(draft, true);
  return true;
}

function conclude(draft: Draft, blocked: Need | undefined): void {
  const { ticket, now } = draft;
  if (blocked?.kind === "conflict") draft.withdrawEscalations(({ kind }) => kind === "approval", blocked.reason);
  const approval = blocked ? undefined : approvalNeeded(ticket, now);
  if (approval) {
    draft.withdrawEscalations(({ cause }) => cause === "expired" || cause === "lapsed", "There is a new proposal.");
    draft.escalate(approval);
  }

  // An escalation that still holds is left alone, so that talk in the thread does not call people twice.
  const need = blocked ?? doubts(ticket, now);
  draft.withdrawEscalations(
    (open) => followsFromFindings(open) && open.reason !== need?.reason,
    "It no longer applies.",
  );
  if (need && !openEscalations(draft.ticket).some(({ reason }) => reason === need.reason)) draft.escalate(need);
  if (statusOf(draft.ticket) === "answered") draft.add({ type: "TicketAnswered" });
}

/**
 * Admits the tasks whole or not at all. Each takes the place of its specialist's earlier work, and whatever had used that
 * work is done again, as are the tasks in `undone`.
 */
export function delegate(draft: Draft, tasks: readonly Task[], undone: readonly Run[] = []): void {
  const size = tasks.filter((task) => !isReview(task)).length;
  const admission = admitDelegations(draft.ticket, size);
  const admitted = admission.admitted || size === 0 ? tasks : [];
  if (!admission.admitted && size > 0)
    draft.add({ type: "DelegationDenied", tasks: [...tasks], reason: admission.reason });

  const superseded = (run: Run): boolean =>
    admitted.some(
      (task) =>
        task.id === run.task.id ||
        (task.agent === run.agent && run.kind === "task" && !task.alongside && !isReview(task)),
    );
  if (admitted.length > 0) draft.withdrawEscalations(followsFromFindings, LOOKING_AGAIN);
  const planned = plannedRuns(draft.ticket);
  const users = invalidate(draft, (run) => planned.includes(run) && superseded(run), LOOKING_AGAIN);

  for (const task of admitted) draft.queue(assignmentOf(task));
  for (const run of [...undone, ...users]) if (!superseded(run)) redo(draft, run);
  rewire(draft);
  advance(draft, admitted === tasks);
}
