import type { Changes } from "../changes.ts";
import { type ReportedRun, reportsOf } from "../facts/index.ts";
import { currentRuns } from "../lookups.ts";
import type { Assignment, Run } from "../runs/index.ts";
import type { Ticket } from "../state.ts";
import type { Review } from "./events.ts";
import { plannedRuns, rootOf, upstreamOf } from "./graph.ts";
import { invalidate, redo } from "./invalidate.ts";
import { REVIEWER, taskFor } from "./plan.ts";

/** Work that a specialist delegated is reviewed, and reworked, as part of that specialist's task. */
function reviewsOf(ticket: Ticket, run: Run): Run[] {
  const { task } = rootOf(ticket, run);
  return plannedRuns(ticket).filter((review) => review.task.reviewOf.includes(task.id));
}

export function reportsUnderReview(ticket: Ticket, review: Run): ReportedRun[] {
  return reportsOf(ticket).filter(({ run }) => review.task.reviewOf.includes(rootOf(ticket, run).task.id));
}

/** A reviewer still objects to it, and there is no rework left. */
export function isRejected(ticket: Ticket, run: Run): boolean {
  const { id } = rootOf(ticket, run).task;
  return reviewsOf(ticket, run).some(
    ({ outcome }) => outcome?.kind === "reviewed" && outcome.objections.some(({ taskId }) => taskId === id),
  );
}

/** The rejected run that this one is, or that it rests on. */
export function rejectionUnder(ticket: Ticket, run: Run): Run | undefined {
  const objects = ({ outcome }: Run): boolean => outcome?.kind === "reviewed" && outcome.objections.length > 0;
  if (!currentRuns(ticket).some(objects)) return undefined;

  const beneath = new Set([run]);
  for (const { uses } of beneath) for (const other of ticket.runs) if (uses.includes(other.id)) beneath.add(other);
  return [...beneath].find((other) => isRejected(ticket, other));
}

/** Every review that covers it has given a verdict. One that failed has not. */
export function isReviewed(ticket: Ticket, run: Run): boolean {
  return reviewsOf(ticket, run).every(({ outcome }) => outcome?.kind === "reviewed");
}

/** One review for all of those reports that the desk's policy covers and no review does. */
export function reviewNeeded(ticket: Ticket, reports: readonly ReportedRun[]): Assignment | undefined {
  const { review } = ticket.policy;
  const due = reports.filter(({ run, report }) => {
    const covered = review === "all" ? report.verdict === "answered" : review === "money" && report.actions.length > 0;
    return covered && reviewsOf(ticket, run).length === 0;
  });
  const reviewOf = [...new Set(due.map(({ run }) => rootOf(ticket, run).task.id))];
  if (reviewOf.length === 0) return undefined;
  const task = taskFor(REVIEWER, "", { id: `review of ${reviewOf.join(", ")}`, dependsOn: reviewOf, reviewOf });
  return { kind: "review", task, automatic: true };
}

export function reworksThisRound({ reworks, round }: Ticket): Ticket["reworks"] {
  return reworks.filter((rework) => rework.round === round);
}

/** Sends the rejected tasks back with their feedback, while any rework is left. Other branches go on undisturbed. */
export function orderRework(changes: Changes, review: Run, { objections }: Review): void {
  const { ticket } = changes;
  const feedbackOn = ({ task }: Run): string[] =>
    objections.flatMap(({ taskId, feedback }) =>
      taskId === task.id && review.task.reviewOf.includes(taskId) ? [feedback] : [],
    );
  const rejected = upstreamOf(ticket, review).filter((run) => feedbackOn(run).length > 0);
  if (rejected.length === 0 || reworksThisRound(ticket).length >= ticket.policy.maxRework) return;

  changes.add({ type: "ReworkOrdered", reviewer: review.agent, objections });
  const others = invalidate(changes, (run) => rejected.includes(run), "A review sent the work back.");
  for (const run of [...rejected, ...others]) redo(changes, run, feedbackOn(run));
}
