import { setTimeout } from "node:timers/promises";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { expect, onTestFinished } from "vitest";
import { installationId } from "../../src/store/database.ts";
import { redisPrefix } from "../../src/work/prefix.ts";
import type { Failure } from "../support/slack.ts";
import { SLACK_SLOT } from "./processes.ts";
import type { Rig } from "./rig.ts";

/** Longer than a job's lock. */
const FREEZE_MS = 11_000;
/** Five other faults come in this time. */
const LASTING_MS = 15_000;
const QUEUES = [
  "runs-triage",
  "runs-billing",
  "runs-tech",
  "runs-reviewer",
  "remedies",
  "posts",
  "helpdesk",
  "incidents",
];

/**
 * Many faults lie in wait for the request that they spoil. Each resolves when it has struck and is over. `setbacks` has the
 * times at which a worker, Redis or Postgres was lost or came back.
 */
export async function faultsOf({ db, postgres, redis, slack, events, stripe, zendesk, model, processes }: Rig) {
  const connection = new Redis(redis.url, { maxRetriesPerRequest: null, retryStrategy: () => 100 }).on(
    "error",
    () => {},
  );
  onTestFinished(() => connection.disconnect());
  const prefix = `${await redisPrefix(connection, await installationId(db))}:slack`;
  const queues = QUEUES.map((name) => new Queue(name, { connection, prefix }).on("error", () => {}));
  const setbacks: number[] = [];
  let redisLosses = 0;

  function setback<Result>(act: () => Result) {
    setbacks.push(Date.now());
    return act();
  }

  // One at a time, since a server cannot be stopped while it starts.
  let serversBusy: Promise<unknown> = Promise.resolve();
  function inTurn(act: () => Promise<unknown>) {
    serversBusy = serversBusy.then(() => setback(act)).then(() => setbacks.push(Date.now()));
    return serversBusy;
  }
  const restart = (server: Rig["redis" | "postgres"]) => inTurn(() => server.stop().then(server.start));

  async function repeatJobs() {
    const repeated = queues.map(async (queue) => {
      const jobs = (await queue.getJobs(["active", "waiting", "delayed"])).filter(Boolean);
      const opts = { removeOnComplete: true, removeOnFail: true };
      await queue.addBulk(jobs.map(({ name, data }) => ({ name, data, opts })));
    });
    await Promise.all(repeated);
  }

  function failSlack(failure: Failure) {
    for (const method of ["chat.postMessage", "chat.postMessage", "chat.update"] as const)
      slack.failNext(method, failure);
  }

  async function refuseMessages() {
    const mends = (["chat.postMessage", "chat.update"] as const).map((method) =>
      slack.failUntilMended(method, "missing_scope"),
    );
    await setTimeout(LASTING_MS);
    for (const mend of mends) mend();
  }

  async function failNote(fault: Parameters<typeof zendesk.fail>[1]) {
    const planned = zendesk.fail(zendesk.routes.note, fault);
    await expect.poll(() => planned.times, { timeout: 240_000 }).toBe(0);
  }

  /** Zendesk has stored the note, and has not yet answered. */
  function killWriterOfNote() {
    return new Promise<void>((resolve) => {
      const stopListening = zendesk.onChange((id) => {
        if (zendesk.ticket(id).comments.at(-1)?.from !== "backline") return;
        stopListening();
        const write = zendesk.calls.findLast(({ line }) => line.startsWith("PUT ") && line.endsWith(`/${id}`));
        resolve(setback(() => processes.stop(zendesk.senderOf(write?.headers ?? {}), "SIGKILL")));
      });
    });
  }

  const faults: Record<string, () => unknown> = {
    "a worker is killed": () => model.duringCall((worker) => setback(() => processes.stop(worker, "SIGKILL"))),
    "a worker is told to stop": () => model.duringCall((worker) => setback(() => processes.stop(worker, "SIGTERM"))),
    async "a worker loses its locks and finishes late"() {
      const wake = await model.duringCall((worker) => setback(() => processes.freeze(worker)));
      await setTimeout(FREEZE_MS).then(() => setback(wake));
    },
    "the Slack process is killed": () => processes.stop(SLACK_SLOT, "SIGKILL"),

    "Redis restarts": () => restart(redis).then(() => redisLosses++),
    "Redis is flushed": () => inTurn(redis.flush).then(() => redisLosses++),
    "Postgres restarts": () => model.duringCall(() => restart(postgres)),
    "every job is delivered twice": () => model.duringCall(repeatJobs),

    "Slack answers 429": () => failSlack({ status: 429, retryAfter: 1 }),
    "Slack answers 500": () => failSlack({ status: 500 }),
    "Slack accepts a post and hangs up": () => failSlack({ dropAfterAccepting: true }),
    "Slack refuses every message for a while": refuseMessages,
    "Slack's events come late": events.late,
    "Slack's events come more than once": events.repeated,
    "Slack's events come in reverse order": events.reversed,

    "the model is down for a while": () => model.downFor(LASTING_MS),
    "Stripe acts and hangs up"() {
      for (const kind of ["refunds", "customers", "subscriptions"]) stripe.fail(`POST /v1/${kind}`, "lost", 1);
    },

    "Zendesk takes a note and hangs up": () => failNote("lost"),
    "a worker is killed as Zendesk takes its note": killWriterOfNote,
    async "Zendesk is down for a while"() {
      const outage = zendesk.fail(/./, { status: 503 }, Infinity);
      await setTimeout(LASTING_MS);
      outage.times = 0;
    },
  };
  return { faults, setbacks, redisLosses: () => redisLosses };
}
