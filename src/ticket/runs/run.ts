import type { Action } from "../actions/index.ts";
import { isActive } from "../lookups.ts";
import type { Ticket } from "../state.ts";
import type { Assignment, RunOutcome } from "./events.ts";

export interface Run extends Assignment {
  id: string;
  agent: string;
  round: number;
  /** A blocked run waits for upstream tasks. The facts of a withdrawn run no longer count. */
  status: "blocked" | "queued" | "running" | "parked" | "finished" | "withdrawn";
  /** The runs whose results it was given. It is withdrawn with any of them. */
  uses: string[];
  /** Raised by each claim. Only the latest attempt may write. */
  attempt: number;
  /** Claims since it was queued, resumed or restarted, less those whose worker was told to stop. */
  claims: number;
  claimedAt: string | null;
  /** Why the last attempt went back to the queue, and whether that was an outage of its model. */
  setback: { reason: string; isOutage: boolean } | null;
  /** Why it runs on the rules engine, when its ticket is Claude's. */
  fallback: string | null;
  /** The questions and approvals that it has asked people for. */
  waits: { callId: string; escalationId: string }[];
  /** Its uses of `delegate` that were turned down. */
  refusals: { callId: string; reason: string }[];
  /** Keys of the conflicts in which a person chose the other side. */
  overruledOn: string[];
  outcome: RunOutcome | null;
  finishedAt: string | null;
}

export interface Question {
  /** The use of a tool that waits for the answer. */
  callId: string;
  question: string;
  choices: string[];
}

export interface ActionRequest {
  callId: string;
  action: Action;
}

/** How a run's job can end: with an outcome, or parked until people, children and peers have answered. */
export type RunResult = RunOutcome | { kind: "asked"; questions: (Question | ActionRequest)[] };

/** The run, for as long as that attempt is the one that may write to it. */
export function heldRun({ runs }: Ticket, { runId, attempt }: { runId: string; attempt: number }): Run | undefined {
  return runs.find((run) => run.id === runId && run.status === "running" && run.attempt === attempt);
}

/** Why the result says nothing of the model's work, if the API or the set-up was at fault. */
export function outageOf({ runs }: Ticket): string | null {
  const reasons = runs.map(
    ({ outcome, fallback }) => fallback ?? (outcome?.kind === "failed" && outcome.outside ? outcome.reason : null),
  );
  return reasons.find((reason) => reason !== null) ?? null;
}

/** Runs past the limit wait for an earlier one to finish. */
export function runnable({ runs, limits }: Ticket): Run[] {
  const runningFirst = (a: Run, b: Run): number => Number(b.status === "running") - Number(a.status === "running");
  // A reply is read at once, since it may say that the other runs are to stop.
  const isReading = ({ kind }: Run): boolean => kind === "read";
  const active = runs.filter(isActive);
  return [
    ...active.filter(isReading),
    ...active
      .filter((run) => !isReading(run))
      .sort(runningFirst)
      .slice(0, limits.runsAtOnce),
  ];
}
