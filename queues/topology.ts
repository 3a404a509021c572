import type { DefaultJobOptions, WorkerOptions } from "bullmq";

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

/** What an error can say about its retry. */
export interface RetryHint {
  retryAfterMs?: number | undefined;
  crowded?: boolean | undefined;
}

export interface Backoff {
  firstMs: number;
  longestMs: number;
}

/** Doubles from the first wait to the longest, unless the error says how long to wait. */
export function retryDelayMs(
  { firstMs, longestMs }: Backoff,
  attemptsMade: number,
  { retryAfterMs, crowded }: RetryHint = {},
): number {
  const doubling = firstMs * 2 ** (attemptsMade - 1);
  if (retryAfterMs === undefined) return Math.min(doubling, longestMs);
  // Jobs that keep losing the race for a turn spread out, or a backlog would do nothing but ask.
  return retryAfterMs + (crowded ? Math.round(Math.random() * Math.min(doubling, 60_000)) : 0);
}
