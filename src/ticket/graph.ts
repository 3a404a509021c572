import type { Draft } from "./draft.ts";
import { declinedRuns, untriedSpecialist } from "./needs.ts";
import { isReview } from "./plan.ts";
import {
  childrenOf,
  currentRuns,
  hasFailed,
  isActive,
  isPending,
  isUnfinished,
  plannedRuns,
  type Run,
  upstreamOf,
} from "./runs.ts";
import type { Ticket } from "./state.ts";
import { listed } from "./words.ts";

export function blockedRuns(ticket: Ticket): Run[] {
  return currentRuns(ticket).filter(({ status }) => status === "blocked");
}

export function isReady(ticket: Ticket, run: Run): boolean {
  if (run.status !== "blocked" || ticket.denied?.tasks.some(({ id }) => run.task.dependsOn.includes(id))) return false;
  const toBeTakenOver = untriedSpecialist(ticket) ? declinedRuns(ticket) : [];
  return !upstreamOf(ticket, run).some((other) => isPending(other) || toBeTakenOver.includes(other));
}

/** Starts every task whose upstream is done. In waves, a task that has not run before also waits for the planner's word. */
export function release(draft: Draft, plannerHasSpoken: boolean): void {
  const { ticket } = draft;
  if (ticket.runs.some((run) => run.kind === "triage" && isActive(run))) return;

  for (const run of blockedRuns(ticket)) {
    const free = plannerHasSpoken || ticket.policy.mode === "full" || run.redo;
    if (!free || !isReady(ticket, run)) continue;
    draft.add({ type: "RunReady", runId: run.id, uses: upstreamOf(ticket, run).map(({ id }) => id) });
  }
}

/** Skipping one task can doom another, so this goes on until nothing more follows. */
export function applyFailurePolicy(draft: Draft): void {
  for (let next = nextToSkip(draft.ticket); next; next = nextToSkip(draft.ticket)) skip(draft, next.run, next.because);
}

function nextToSkip(ticket: Ticket): { run: Run; because: Run[] } | undefined {
  const { onFailure } = ticket.policy;
  const planned = plannedRuns(ticket);
  for (const run of planned.filter(isUnfinished)) {
    const upstream = upstreamOf(ticket, run);
    // A failure stops its own plan, and not work that a person has asked for since.
    const failed = (
      onFailure === "fail_fast" ? [...upstream, ...planned.filter(({ round }) => round === run.round)] : upstream
    ).filter(hasFailed);
    const reviewed = upstream.filter(({ task }) => run.task.reviewOf.includes(task.id));
    const doomed = onFailure === "continue" ? isReview(run.task) && reviewed.every(hasFailed) : failed.length > 0;
    if (doomed) return { run, because: [...new Set(failed)] };
  }
  return undefined;
}

function skip(draft: Draft, run: Run, because: readonly Run[]): void {
  const causes = because.filter(({ outcome }) => outcome?.kind === "failed");
  const names = (causes.length > 0 ? causes : because).map(({ task }) => task.id);
  abandon(draft, run, `${listed(names)} did not finish.`, because);
}

/** Ends a run that is not done, and all the work that it had handed on. */
export function abandon(draft: Draft, run: Run, reason: string, because: readonly Run[] = []): void {
  const outcome = { kind: "skipped", reason, uses: because.map(({ id }) => id) } as const;
  draft.add({ type: "RunFinished", runId: run.id, outcome });
  stopChildren(draft, run);
}

/** Also takes back the questions that those runs had put to people. */
export function stopChildren(draft: Draft, parent: Run): void {
  const descendants = (run: Run): Run[] =>
    childrenOf(draft.ticket, run).flatMap((child) => [child, ...descendants(child)]);
  const orphans = descendants(parent).filter(isUnfinished);
  draft.withdrawRuns((run) => orphans.includes(run), "The task that needed this has ended.");
}
