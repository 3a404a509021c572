// A run's life: queued, claimed by a worker, parked, finished or withdrawn.

export { type Assignment, RunEvent, type RunOutcome } from "./events.ts";
export { NO_RUNS, type RunsState, runFolds } from "./fold.ts";
export { applyRunCommand, claimRun } from "./lifecycle.ts";
export { runQueued } from "./queueing.ts";
export { type ActionRequest, heldRun, outageOf, type Question, type Run, type RunResult, runnable } from "./run.ts";
