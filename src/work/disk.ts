import { isDiskFull } from "../common/errors.ts";
import type { Log } from "../common/log.ts";

/** Longer than a job waits between two tries, so a disk that stays full is never taken for mended. */
const REFUSAL_COUNTS_FOR_MS = 15_000;

/** Whether the database's disk is full. It says so in the log when that changes. */
export interface DiskWatch {
  /** Takes any error from a write. */
  notice(error: unknown): void;
  /** Takes what a look at the disk has found. */
  report(hasRoom: boolean): void;
  isFull(): boolean;
}

export function watchDisk(log: Log): DiskWatch {
  let isFull = false;
  let refusedAt = -Infinity;

  function report(hasRoom: boolean): void {
    const wasFull = isFull;
    isFull = !hasRoom || performance.now() - refusedAt < REFUSAL_COUNTS_FOR_MS;
    if (isFull && !wasFull)
      log.error("The database's disk is full, so tickets cannot be stored. Free some space, and Backline catches up.");
    if (wasFull && !isFull) log.info("The database's disk has room again");
  }

  return {
    report,
    isFull: () => isFull,
    notice(error) {
      if (!isDiskFull(error)) return;
      refusedAt = performance.now();
      report(false);
    },
  };
}
