import { currentRuns, findRun, isPending } from "../lookups.ts";
import type { Run } from "../runs/index.ts";
import type { Ticket } from "../state.ts";
import type { Plan, Task } from "./plan.ts";

/** The graph as it stands: one run for each task that a plan or the desk's policy gave. */
export function plannedRuns(ticket: Ticket): Run[] {
  return currentRuns(ticket).filter(({ kind, parent }) => (kind === "task" || kind === "review") && !parent);
}

export function plannedTasks(ticket: Ticket): Task[] {
  return plannedRuns(ticket).map(({ task }) => task);
}

/** The runs that it depends on, and those that took over a task that one of them declined. */
export function upstreamOf(ticket: Ticket, { id, task }: Run): Run[] {
  if (task.dependsOn.length === 0) return [];
  const planned = plannedRuns(ticket).filter((other) => other.id !== id);
  const withSuccessors = (run: Run): Run[] => [
    run,
    ...planned.filter((successor) => successor.task.replaces === run.id).flatMap(withSuccessors),
  ];
  return planned.filter((other) => task.dependsOn.includes(other.task.id)).flatMap(withSuccessors);
}

export function childrenOf(ticket: Ticket, { id }: Run): Run[] {
  return currentRuns(ticket).filter(({ parent }) => parent?.runId === id);
}

/** The run itself, then its parent, and so on up to the planned task. */
export function lineageOf(ticket: Ticket, run: Run): Run[] {
  const parent = findRun(ticket, run.parent?.runId);
  return parent ? [run, ...lineageOf(ticket, parent)] : [run];
}

export function rootOf(ticket: Ticket, run: Run): Run {
  return lineageOf(ticket, run).at(-1) ?? run;
}

export function blockedRuns(ticket: Ticket): Run[] {
  return currentRuns(ticket).filter(({ status }) => status === "blocked");
}

export function isReady(ticket: Ticket, run: Run): boolean {
  if (run.status !== "blocked" || ticket.denied?.tasks.some(({ id }) => run.task.dependsOn.includes(id))) return false;
  const toBeTakenOver = untriedSpecialist(ticket) ? declinedRuns(ticket) : [];
  return !upstreamOf(ticket, run).some((other) => isPending(other) || toBeTakenOver.includes(other));
}

export function declined({ outcome }: Run): boolean {
  return outcome?.kind === "reported" && outcome.report.verdict === "out_of_scope";
}

/** Runs whose task was outside their scope, and which nobody has taken over. */
export function declinedRuns(ticket: Ticket): Run[] {
  return plannedRuns(ticket).filter(
    (run) => declined(run) && !ticket.runs.some(({ task }) => task.replaces === run.id),
  );
}

export function untriedSpecialist(ticket: Ticket): string | undefined {
  if (ticket.mode !== "team") return undefined;
  return ticket.team.find((name) => !currentRuns(ticket).some(({ agent }) => agent === name));
}

/** What triage last made of the ticket. */
export function latestPlan(ticket: Ticket): Plan | undefined {
  const { outcome } = currentRuns(ticket).findLast((run) => run.outcome?.kind === "planned" && !run.betweenWaves) ?? {};
  return outcome?.kind === "planned" ? outcome.plan : undefined;
}
