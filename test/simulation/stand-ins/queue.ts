import { deduplicationOf, type Job, queueOf } from "../../../queues/jobs.ts";
import { type RetryHint, retryDelayMs, WORKER_OPTIONS } from "../../../queues/topology.ts";
import { TIMINGS } from "../../../src/work/timings.ts";
import { type Process, SECOND } from "../clock.ts";
import type { Faults } from "../faults.ts";
import type { World } from "../world.ts";

export interface Consumer extends Process {
  handle(job: Job, signal: AbortSignal): Promise<void>;
}

interface Queued {
  key: string;
  job: Job;
  failures: number;
  /** It was sent again while it ran, and runs once more for that. */
  isWantedAgain: boolean;
  lock?: { holder: Consumer; lost: AbortController };
}

/** BullMQ, with Backline's own rules for telling a job from its copy and for when to try it again. */
export function createQueue({ random, clock }: World, faults: Faults, anyConsumer: () => Consumer, onLoss: () => void) {
  const jobs = new Map<string, Queued>();

  function send(job: Job) {
    const { jobId, deduplication } = deduplicationOf(job);
    const key = `${queueOf(job)} ${jobId ?? deduplication?.id}`;
    const known = jobs.get(key);
    if (known) {
      if (known.lock && deduplication?.keepLastIfActive) known.isWantedAgain = true;
      return;
    }

    const queued = { key, job, failures: 0, isWantedAgain: false };
    jobs.set(key, queued);
    const fault = faults.at(job.type === "remedy" ? "remedy job" : "job");
    offer(queued, fault === "reordering" ? random.between(SECOND, 30 * SECOND) : 1);
    if (fault === "duplicate") {
      const [other, delayMs] = [anyConsumer(), random.pick([1, random.between(1, SECOND)])];
      clock.after(delayMs, () => other.handle(job, new AbortController().signal).catch(() => {}), other);
    }
    if (fault === "lost Redis") {
      jobs.clear();
      onLoss();
    }
  }

  function offer(queued: Queued, afterMs: number) {
    queued.lock = undefined;
    clock.after(afterMs, () => {
      if (jobs.get(queued.key) !== queued) return;
      const lock = { holder: anyConsumer(), lost: new AbortController() };
      queued.lock = lock;
      const isOurs = () => jobs.get(queued.key) === queued && queued.lock === lock;
      function completed() {
        if (!isOurs()) return;
        jobs.delete(queued.key);
        if (queued.isWantedAgain) send(queued.job);
      }
      function failed(error: RetryHint) {
        if (isOurs()) offer(queued, retryDelayMs(TIMINGS.backoff, ++queued.failures, error));
      }
      clock.after(0, () => lock.holder.handle(queued.job, lock.lost.signal).then(completed, failed), lock.holder);
      watchLock(queued, lock);
    });
  }

  /** A process that is dead or stalled does not renew its lock, and the job goes to another while it may yet wake. */
  function watchLock(queued: Queued, lock: NonNullable<Queued["lock"]>) {
    clock.after(WORKER_OPTIONS.lockDuration, () => {
      const { holder, lost } = lock;
      if (jobs.get(queued.key) !== queued || queued.lock !== lock) return;
      if (!holder.isDead && holder.stalledUntil <= Date.now()) return watchLock(queued, lock);
      clock.after(0, () => lost.abort(), holder);
      offer(queued, random.between(0, WORKER_OPTIONS.stalledInterval));
    });
  }

  return { send: async (job: Job) => send(job) };
}
