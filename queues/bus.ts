import { Queue, Worker } from "bullmq";
import type { Redis } from "ioredis";
import { z } from "zod";
import { PostsJob, RemedyJob, RunJob } from "./jobs.ts";
import {
  JOB_OPTIONS,
  POSTS_QUEUE,
  REMEDY_QUEUE,
  REPORT_QUEUE,
  type RetryHint,
  retryDelayMs,
  runQueue,
  SHADOW_QUEUE,
  WORKER_OPTIONS,
} from "./topology.ts";

/** May be called twice for one job. To have it retried, throw. The signal fires when the job should be let go. */
type Handler<Job> = (job: Job, signal: AbortSignal) => Promise<void>;

export interface Bus {
  /** A job is dropped while another for the same run and `leg` is in the queue. */
  sendRun(agent: string, job: RunJob, leg: number): Promise<void>;
  sendShadowRun(job: RunJob, leg: number): Promise<void>;
  sendRemedy(job: RemedyJob): Promise<void>;
  /** Safe to repeat, which is needed, as Redis forgets a schedule when it loses its data. Also sends one job now. */
  scheduleReports(cron: { pattern: string; tz: string }): Promise<void>;
  sendPosts(job: PostsJob): Promise<void>;
  handleRuns(agent: string, handler: Handler<RunJob>, concurrency: number): void;
  handleShadowRuns(handler: Handler<RunJob>, concurrency: number): void;
  handleReports(handler: Handler<unknown>): void;
  handleRemedies(handler: Handler<RemedyJob>, concurrency: number): void;
  handlePosts(handler: Handler<PostsJob>, concurrency: number): void;
  depths(): Promise<{ queue: string; state: string; jobs: number }[]>;
  /** Takes no more jobs. Those in flight have `graceMs` to finish, and are then told to stop. */
  close(graceMs: number): Promise<void>;
}

export interface BusOptions {
  /** Needs `maxRetriesPerRequest: null`. */
  redis: Redis;
  prefix: string;
  /** The agents, each of which has a queue. */
  queues: readonly string[];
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

export function createBus({ redis, prefix, queues: agents, onError }: BusOptions): Bus {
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

  function work<Job>(queue: string, schema: z.ZodType<Job>, handler: Handler<Job>, concurrency: number): void {
    const worker = new Worker(
      queue,
      // BullMQ passes a signal only to a function that declares all three parameters.
      (job, _token, signal) =>
        handler(schema.parse(job.data), signal ?? new AbortController().signal).catch((error) => {
          onError(error, { queue, ticketId: job.data.ticketId });
          throw withoutWords(error);
        }),
      {
        ...WORKER_OPTIONS,
        concurrency,
        connection: redis,
        prefix,
        settings: {
          backoffStrategy: (attemptsMade, _type, error) => retryDelayMs(attemptsMade, error as RetryHint | undefined),
        },
      },
    );
    worker.on("error", (error) => onError(error, { queue }));
    worker.on("lockRenewalFailed", (jobIds) => {
      for (const id of jobIds) worker.cancelJob(id);
    });
    workers.push(worker);
  }

  async function addRun(queue: string, job: RunJob, leg: number): Promise<void> {
    await queueNamed(queue).add("run", job, { jobId: `ticket-${job.ticketId}-${job.runId}-${leg}` });
  }

  return {
    sendRun: (agent, job, leg) => addRun(runQueue(agent), job, leg),
    sendShadowRun: (job, leg) => addRun(SHADOW_QUEUE, job, leg),
    async scheduleReports(cron) {
      await queueNamed(REPORT_QUEUE).upsertJobScheduler("weekly", cron);
      await queueNamed(REPORT_QUEUE).add("overdue", {}, { jobId: "overdue" });
    },
    async sendRemedy(job) {
      await queueNamed(REMEDY_QUEUE).add("remedy", job, { jobId: `ticket-${job.ticketId}-${job.escalationId}` });
    },
    async sendPosts(job) {
      // One sender per ticket: changes that arrive during a delivery collapse into one more.
      const deduplication = { id: `ticket-${job.ticketId}`, keepLastIfActive: true };
      await queueNamed(POSTS_QUEUE).add("posts", job, { deduplication });
    },
    handleRuns: (agent, handler, concurrency) => work(runQueue(agent), RunJob, handler, concurrency),
    handleShadowRuns: (handler, concurrency) => work(SHADOW_QUEUE, RunJob, handler, concurrency),
    handleReports: (handler) => work(REPORT_QUEUE, z.unknown(), handler, 1),
    handleRemedies: (handler, concurrency) => work(REMEDY_QUEUE, RemedyJob, handler, concurrency),
    handlePosts: (handler, concurrency) => work(POSTS_QUEUE, PostsJob, handler, concurrency),
    async depths() {
      const names = [...agents.map(runQueue), SHADOW_QUEUE, REMEDY_QUEUE, POSTS_QUEUE];
      const counts = await Promise.all(
        names.map((name) => queueNamed(name).getJobCounts("waiting", "active", "delayed")),
      );
      return names.flatMap((queue, index) =>
        Object.entries(counts[index] ?? {}).map(([state, jobs]) => ({ queue, state, jobs })),
      );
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
