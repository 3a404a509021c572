import type { RunOutcome } from "./events.ts";
import { isReview, type Task, TRIAGE, taskFor } from "./plan.ts";
import type { EngineName } from "./report.ts";
import type { Ticket } from "./state.ts";

/** What a run is asked to do. Triage, a specialist's task, a review and a relay are all runs. */
export interface Assignment {
  kind: "triage" | "task" | "review" | "relay";
  task: Task;
  /** For triage: it is asked between two waves, about the tasks that are left. */
  betweenWaves?: true | undefined;
  /** The call to `delegate` that started it. */
  parent?: { runId: string; callId: string } | undefined;
  /** For a relay: the question that it is to answer. */
  answers?: string | undefined;
  /** For a review: the desk's policy asked for it, and no plan. */
  automatic?: true | undefined;
  /** It repeats a task whose result was set aside, with what reviewers have said of that. It is no new delegation. */
  redo?: { feedback: string[] } | undefined;
}

export interface Run extends Assignment {
  id: string;
  agent: string;
  round: number;
  /** A blocked run waits for upstream tasks. A withdrawn run, finished or not, supports nothing. */
  status: "blocked" | "queued" | "running" | "parked" | "finished" | "withdrawn";
  /** The runs whose results it was given. It falls with any of them. */
  uses: string[];
  /** Raised by each claim. Only the latest attempt may write. */
  attempt: number;
  /** Claims since it last got anywhere. */
  claims: number;
  claimedAt: string | null;
  /** Why the last attempt went back to the queue. */
  setback: string | null;
  /** Why it runs on the rules engine, when its ticket is Claude's. */
  fallback: string | null;
  /** The questions that it has put to people. */
  waits: { callId: string; escalationId: string }[];
  /** Its calls to `delegate` that were turned down. */
  refusals: { callId: string; reason: string }[];
  /** Keys of the conflicts in which a person chose the other side. */
  overruledOn: string[];
  outcome: RunOutcome | null;
  finishedAt: string | null;
}

export const TRIAGING: Assignment = { kind: "triage", task: taskFor(TRIAGE, "") };

export function assignmentOf(task: Task): Assignment {
  return { kind: isReview(task) ? "review" : "task", task };
}

export function isActive({ status }: Run): boolean {
  return status === "queued" || status === "running";
}

export function isUnfinished({ status }: Run): boolean {
  return status !== "finished" && status !== "withdrawn";
}

export function isDelegation({ kind }: Run): boolean {
  return kind === "task";
}

/** It may yet go on, if a person grants more. */
export function isOverBudget({ outcome }: Run): boolean {
  return outcome?.kind === "over_budget";
}

/** Whoever needs its result must go on waiting. */
export function isPending(run: Run): boolean {
  return isUnfinished(run) || isOverBudget(run);
}

export function hasFailed({ outcome }: Run): boolean {
  return outcome?.kind === "failed" || outcome?.kind === "skipped";
}

export function currentRuns({ runs }: Ticket): Run[] {
  return runs.filter(({ status }) => status !== "withdrawn");
}

export function findRun({ runs }: Ticket, runId: string | undefined): Run | undefined {
  return runs.find(({ id }) => id === runId);
}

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
  const withHeirs = (run: Run): Run[] => [
    run,
    ...planned.filter((heir) => heir.task.replaces === run.id).flatMap(withHeirs),
  ];
  return planned.filter((other) => task.dependsOn.includes(other.task.id)).flatMap(withHeirs);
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

/** The run, for as long as that attempt is the one that may write to it. */
export function heldRun({ runs }: Ticket, { runId, attempt }: { runId: string; attempt: number }): Run | undefined {
  return runs.find((run) => run.id === runId && run.status === "running" && run.attempt === attempt);
}

export function engineOf({ engine }: Ticket, { fallback }: Run): EngineName {
  return fallback === null ? engine : "rules";
}

/** Why the result says nothing of the model's work, if the API or the set-up was at fault. */
export function outageOf({ runs }: Ticket): string | null {
  const reasons = runs.map(
    ({ outcome, fallback }) => fallback ?? (outcome?.kind === "failed" && outcome.outside ? outcome.reason : null),
  );
  return reasons.find((reason) => reason !== null) ?? null;
}

/** The specialists that were ever given a task, in that order. */
export function specialistsOf({ runs }: Ticket): string[] {
  return [...new Set(runs.filter(isDelegation).map(({ agent }) => agent))];
}
