import { Queue, Worker } from "bullmq";
import type { Redis } from "ioredis";
import { freeJobsDatedAhead } from "./clock-repair.ts";
import { deduplicationOf, JOB_DATA, type Job, type JobData, queueOf, type Route } from "./jobs.ts";
import { type Backoff, JOB_OPTIONS, type RetryHint, retryDelayMs, WORKER_OPTIONS } from "./topology.ts";

/** May be called twice for one job. To have it retried, throw. The signal fires when the job should be let go. */
type Handler<Type extends Job["type"]> = (job: JobData<Type>, signal: AbortSignal) => Promise<void>;

export interface Bus {
  send(job: Job): Promise<void>;
  /** Sends the job now and on a schedule. Call it regularly, as Redis forgets a schedule when it loses its data. */
  repeat(job: Job, schedule: { name: string; pattern: string; tz: string }): Promise<void>;
  handle<Type extends Job["type"]>(route: Route & { type: Type }, handler: Handler<Type>, concurrency: number): void;
  depths(routes: readonly Route[]): Promise<{ queue: string; state: string; jobs: number }[]>;
  /** Frees the jobs of this process's queues that a clock more than `toleranceMs` ahead has put off. */
  repairClock(toleranceMs: number): Promise<void>;
  /** Takes no more jobs. Those in flight have `graceMs` to finish, and are then told to stop. */
  close(graceMs: number): Promise<void>;
}

export interface BusOptions {
  /** Needs `maxRetriesPerRequest: null`. */
  redis: Redis;
  prefix: string;
  backoff: Backoff;
  onError(error: unknown, context: { queue: string; ticketId?: number }): void;
}

/** BullMQ keeps a failed job's message and stack in Redis, and a database error can quote a ticket. */
function withoutWords(hint: RetryHint | undefined): Error {
  return Object.assign(new Error("See the logs."), {
    retryAfterMs: hint?.retryAfterMs,
    crowded: hint?.crowded,
    stack: "",
  });
}

export function createBus({ redis, prefix, backoff, onError }: BusOptions): Bus {
  const queues = new Map<string, Queue>();
  const workers: Worker[] = [];

  function queueNamed(name: string): Queue {
    const known = queues.get(name);
    if (known) return known;

    const queue = new Queue(name, { connection: redis, prefix, defaultJobOptions: JOB_OPTIONS });
    queue.on("error", (error) => onError(error, { queue: name }));
    queues.set(name, queue);
    return queue;
  }

  function handle<Type extends Job["type"]>(
    route: Route & { type: Type },
    handler: Handler<Type>,
    concurrency: number,
  ): void {
    const queue = queueOf(route);
    const parse = (data: unknown) => JOB_DATA[route.type].parse(data) as JobData<Type>;
    const worker = new Worker(
      queue,
      // BullMQ passes a signal only to a function that declares all three parameters.
      (job, _token, signal) =>
        handler(parse(job.data), signal ?? new AbortController().signal).catch((error) => {
          onError(error, { queue, ticketId: job.data.ticketId });
          throw withoutWords(error);
        }),
      {
        ...WORKER_OPTIONS,
        concurrency,
        connection: redis,
        prefix,
        settings: {
          backoffStrategy: (attemptsMade, _type, error) =>
            retryDelayMs(backoff, attemptsMade, error as RetryHint | undefined),
        },
      },
    );
    worker.on("error", (error) => onError(error, { queue }));
    worker.on("lockRenewalFailed", (jobIds) => {
      for (const id of jobIds) worker.cancelJob(id);
    });
    workers.push(worker);
  }

  async function send(job: Job): Promise<void> {
    await queueNamed(queueOf(job)).add(job.type, JOB_DATA[job.type].parse(job), deduplicationOf(job));
  }

  return {
    send,
    handle,
    async repeat(job, { name, ...cron }) {
      await queueNamed(queueOf(job)).upsertJobScheduler(name, cron, { data: JOB_DATA[job.type].parse(job) });
      await send(job);
    },
    async depths(routes) {
      const names = routes.map(queueOf);
      const counts = await Promise.all(
        names.map((name) => queueNamed(name).getJobCounts("waiting", "active", "delayed")),
      );
      return names.flatMap((queue, index) =>
        Object.entries(counts[index] ?? {}).map(([state, jobs]) => ({ queue, state, jobs })),
      );
    },
    async repairClock(toleranceMs) {
      await Promise.all(workers.map(({ name }) => freeJobsDatedAhead(queueNamed(name), redis, toleranceMs)));
    },
    async close(graceMs) {
      // A graceful close needs Redis to answer.
      const closing = Promise.all(workers.map((worker) => worker.close(redis.status !== "ready")));
      const cancel = (): void => {
        for (const worker of workers) worker.cancelAllJobs();
      };
      const timer = setTimeout(cancel, graceMs);
      await closing.finally(() => clearTimeout(timer));
      cancel();
      await Promise.all([...queues.values()].map((queue) => queue.close()));
    },
  };
}
