import { listed } from "../../common/words.ts";
import type { Changes } from "../changes.ts";
import { hasFailed, isUnfinished } from "../lookups.ts";
import type { Run } from "../runs/index.ts";
import type { Ticket } from "../state.ts";
import { childrenOf, plannedRuns, upstreamOf } from "./graph.ts";
import { isReview } from "./plan.ts";

/** Skipping one task can mean skipping another, so this goes on until nothing more follows. */
export function applyFailurePolicy(changes: Changes): void {
  for (let next = nextToSkip(changes.ticket); next; next = nextToSkip(changes.ticket))
    skip(changes, next.run, next.because);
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
    const mustSkip = onFailure === "continue" ? isReview(run.task) && reviewed.every(hasFailed) : failed.length > 0;
    if (mustSkip) return { run, because: [...new Set(failed)] };
  }
  return undefined;
}

function skip(changes: Changes, run: Run, because: readonly Run[]): void {
  const causes = because.filter(({ outcome }) => outcome?.kind === "failed");
  const names = (causes.length > 0 ? causes : because).map(({ task }) => task.id);
  abandon(changes, run, `${listed(names)} did not finish.`, because);
}

/** Ends a run that is not done, and all the work that it had handed on. */
export function abandon(changes: Changes, run: Run, reason: string, because: readonly Run[] = []): void {
  const outcome = { kind: "skipped", reason, uses: because.map(({ id }) => id) } as const;
  changes.add({ type: "RunFinished", runId: run.id, outcome });
  stopChildren(changes, run);
}

/** Also takes back the questions that those runs had put to people. */
export function stopChildren(changes: Changes, parent: Run): void {
  const descendants = (run: Run): Run[] =>
    childrenOf(changes.ticket, run).flatMap((child) => [child, ...descendants(child)]);
  const orphans = descendants(parent).filter(isUnfinished);
  changes.withdrawRuns((run) => orphans.includes(run), "The task that needed this has ended.");
}
