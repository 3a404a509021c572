import type { DefaultJobOptions, WorkerOptions } from "bullmq";

export const POSTS_QUEUE = "posts";
export const REMEDY_QUEUE = "remedies";
export const REPORT_QUEUE = "reports";
/** Worked slowly, so that a comparison never takes a model's capacity from live tickets. */
export const SHADOW_QUEUE = "shadows";

export function runQueue(agent: string): string {
  return `runs-${agent}`;
}

export const JOB_OPTIONS: DefaultJobOptions = {
  // The journal decides when to give up, so the queue never does.
  attempts: Number.MAX_SAFE_INTEGER,
  backoff: { type: "custom" },
  // A kept job would swallow the next one with its id.
  removeOnComplete: true,
  removeOnFail: true,
};

/** A dead worker's jobs run again after about ten seconds. The lock must outlast any pause of the event loop. */
export const WORKER_OPTIONS = {
  lockDuration: 8_000,
  stalledInterval: 2_000,
  maxStalledCount: 10,
} satisfies Partial<WorkerOptions>;

/** Doubles from one second to eight, so that work resumes soon after an outage, unless the error says how long the other side asked us to wait. */
export function retryDelayMs(attemptsMade: number, error?: Error): number {
  if (error && "retryAfterMs" in error && typeof error.retryAfterMs === "number") return error.retryAfterMs;
  return Math.min(1_000 * 2 ** (attemptsMade - 1), 8_000);
}
