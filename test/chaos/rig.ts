import { cp } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { expect, onTestFinished } from "vitest";
import { startPostgres, startRedis } from "../../bench/servers.js";
import { createLog } from "../../src/common/log.ts";
import { PACKAGE_DIR } from "../../src/common/package.ts";
import { installationId, openPostgres } from "../../src/store/database.ts";
import { backline, claudePlayedBy, socketMode } from "../cli/backline.ts";
import { APPROVERS } from "../support/bot.ts";
import type { Script } from "../support/messages-api/server.ts";
import { scratchFolder } from "../support/scratch.ts";
import { type Failure, startSlack } from "../support/slack.ts";
import type { AccountFile } from "../support/stripe/objects.ts";
import { READ_KEY, startStripe, WRITE_KEY } from "../support/stripe/server.ts";

export const TICKET_USD = 0.25;
const SETTINGS = `
connectors: { billing: stripe }
slack: { postsPerSecond: 1000, updatesPerMinute: 60000 }
limits: { ticketUsd: ${TICKET_USD}, dayUsd: 1000 }
shadow: { percent: 0 }
skipTriage: false
${APPROVERS}`;
const ROLES = ["slack", "worker", "worker", "worker"];
/** Longer than a job's lock. */
const FREEZE_MS = 11_000;

/** One process for Slack and three workers, each the real command, on a real Postgres and Redis. */
export async function startRig(script: Script, accounts: AccountFile[]) {
  const [postgres, redis] = [await startPostgres(), await startRedis()];
  onTestFinished(async () => void (await Promise.all([postgres.close(), redis.close()])));
  const [slack, stripe, claude] = [await startSlack(), await startStripe(accounts), await claudePlayedBy(script)];
  const desk = await scratchFolder({ "backline.yaml": SETTINGS });
  await cp(join(PACKAGE_DIR, "kb"), join(desk, "kb"), { recursive: true });
  const variables = {
    ...socketMode(slack),
    ...claude.variables,
    DATABASE_URL: await postgres.create("chaos"),
    REDIS_URL: redis.url,
    STRIPE_API_KEY: READ_KEY,
    STRIPE_WRITE_KEY: WRITE_KEY,
    STRIPE_API_URL: stripe.url,
    OPS_PORT: "0",
  };

  // They start at once, so they also race to migrate.
  const processes: ReturnType<typeof backline>[] = [];
  const crashes: string[] = [];
  const stopped = new Set<unknown>();
  let ending = false;
  function start(slot: number) {
    const started = backline(desk, ["start", "--role", ROLES[slot] ?? ""], variables);
    processes[slot] = started;
    // As a supervisor would. A process may only refuse to start while what it needs is away.
    void started.ended.then(({ code, stderr }) => {
      if (code && !/Error: Cannot use the (database|Redis)/.test(stderr)) crashes.push(stderr.slice(-2_000));
      if (!ending) start(slot);
    });
  }
  for (const slot of ROLES.keys()) start(slot);
  onTestFinished(() => {
    ending = true;
    for (const { child } of processes) child.kill("SIGKILL");
  });
  // Looks afresh each time: a process that is ending, or that refuses to start, is about to be replaced.
  const isUp = ({ child, output }: (typeof processes)[number]) =>
    !stopped.has(child) && output.stderr.includes("Backline is ");
  const allUp = () => expect.poll(() => processes.every(isUp), { timeout: 45_000 }).toBe(true);
  await allUp();

  const { db, close } = await openPostgres(variables.DATABASE_URL, createLog("silent"));
  const connection = new Redis(redis.url, { maxRetriesPerRequest: null, retryStrategy: () => 100 }).on(
    "error",
    () => {},
  );
  onTestFinished(() => close().then(() => connection.disconnect()));
  const prefix = `backline:${(await installationId(db)).slice(0, 8)}:slack`;
  const queues = ["runs-triage", "runs-billing", "runs-tech", "runs-reviewer", "remedies", "posts"].map((name) =>
    new Queue(name, { connection, prefix }).on("error", () => {}),
  );

  function stop(slot: number, signal: NodeJS.Signals) {
    const { child } = processes[slot] ?? {};
    stopped.add(child);
    child?.kill(signal);
  }
  const restart = async (server: typeof redis | typeof postgres) => server.stop().then(server.start);
  const failSlack = (failure: Failure) => {
    for (const method of ["chat.postMessage", "chat.postMessage", "chat.update"] as const)
      slack.failNext(method, failure);
  };
  const thaws: Promise<unknown>[] = [];
  const faults: Record<string, (worker: number) => unknown> = {
    "a worker is killed": (worker) => stop(worker, "SIGKILL"),
    "the Slack process is killed": () => stop(0, "SIGKILL"),
    "a worker is told to stop": (worker) => stop(worker, "SIGTERM"),
    "a worker loses its locks and finishes late"(worker) {
      const { child } = processes[worker] ?? {};
      child?.kill("SIGSTOP");
      thaws.push(setTimeout(FREEZE_MS).then(() => child?.kill("SIGCONT")));
    },
    "Redis restarts": () => restart(redis),
    "Redis is flushed": redis.flush,
    "Postgres restarts": () => restart(postgres),
    async "every job is delivered twice"() {
      for (const queue of queues) {
        const jobs = await queue.getJobs(["active", "waiting", "delayed"]);
        await queue.addBulk(
          jobs
            .filter(Boolean)
            .map(({ name, data }) => ({ name, data, opts: { removeOnComplete: true, removeOnFail: true } })),
        );
      }
    },
    "Slack answers 429": () => failSlack({ status: 429, retryAfter: 1 }),
    "Slack answers 500": () => failSlack({ status: 500 }),
    "Slack accepts a post and hangs up": () => failSlack({ dropAfterAccepting: true }),
    "Stripe acts and hangs up"() {
      for (const kind of ["refunds", "customers", "subscriptions"]) stripe.fail(`POST /v1/${kind}`, "lost", 1);
    },
  };

  return {
    db,
    slack,
    stripe,
    claude: claude.api,
    faults,
    crashes,
    thawed: () => Promise.all(thaws),
    /** Waits until every process is up, sends each SIGTERM, and gives how each ended. */
    async drain() {
      await allUp();
      ending = true;
      const running = [...processes];
      for (const { child } of running) child.kill("SIGTERM");
      return Promise.all(running.map(async ({ ended }) => (await ended).code));
    },
  };
}
