import type { Queue } from "bullmq";
import type { Redis } from "ioredis";

/**
 * Frees what was dated by a clock that was ahead, ours or Redis's. Such a job would wait until that date, and meanwhile
 * swallow each copy that the sweeper sends.
 */
export async function freeJobsDatedAhead(queue: Queue, redis: Redis, toleranceMs: number): Promise<void> {
  const [delayed, active] = await Promise.all([queue.getDelayed(), queue.getRanges(["active"])]);
  // A job can end while the list is being read.
  for (const job of delayed.filter(Boolean)) {
    if ((job.processedOn ?? 0) > Date.now() + toleranceMs) await job.promote();
  }
  for (const name of ["stalled-check", ...active.map((id) => `${id}:lock`)]) {
    if ((await redis.pttl(queue.toKey(name))) > toleranceMs) await redis.del(queue.toKey(name));
  }
}
