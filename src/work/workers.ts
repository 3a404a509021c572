import type { Redis } from "ioredis";
import { createBus } from "../../queues/bus.ts";
import type { Team } from "../agents/team.ts";
import { createBlackboard } from "../blackboard/blackboard.ts";
import type { Log } from "../common/log.ts";
import type { ShadowSettings } from "../compare/shadow.ts";
import { cronOf, lastWeek } from "../compare/weeks.ts";
import type { Slack } from "../slack/delivery.ts";
import { installationId } from "../store/database.ts";
import { pausedBy } from "../store/pauses.ts";
import { startReporting } from "../store/reports.ts";
import { GENERALIST, REVIEWER, TRIAGE } from "../ticket/plan.ts";
import { clearErasedBoards, retention } from "./erasure.ts";
import { withLearnedArticles } from "./learning.ts";
import { postsJob } from "./posts-job.ts";
import { redisPrefix } from "./prefix.ts";
import { remedyJob } from "./remedy-job.ts";
import { type Reporting, reportJob, reportWeek } from "./report-job.ts";
import { runJob } from "./run-job.ts";
import type { Services } from "./services.ts";
import { createTickets } from "./tickets.ts";

const SWEEP_EVERY_MS = 1_000;
const RESCHEDULE_EVERY_MS = 300_000;

export interface WorkersOptions extends Pick<Services, "db" | "lane" | "terms" | "engines" | "log"> {
  redis: Redis;
  team: Team;
  shadow: ShadowSettings;
  reporting: Reporting;
  retentionDays?: number | null | undefined;
  /** Jobs at once in this process, by queue. */
  concurrency: { default: number } & Record<string, number>;
  /** Without it, nothing is posted and nothing can be paused. */
  slack?: Slack;
}

export interface Workers {
  services: Services;
  stop(): Promise<void>;
}

/** A worker for triage, for each specialist, for remedies, shadows, reports and Slack, and the sweeper behind them. */
export async function startWorkers(options: WorkersOptions): Promise<Workers> {
  const { db, redis, lane, terms, shadow, reporting, concurrency, slack, team, engines, log } = options;
  const installation = await installationId(db);
  const prefix = redisPrefix(installation);
  const blackboard = createBlackboard(redis, prefix);
  const bus = createBus({
    redis,
    prefix: `${prefix}:${lane}`,
    onError(error, context) {
      // Each queue repeats a lost connection, which the client's owner reports once.
      if (redis.status === "ready") log.warn({ error, ...context }, "A job failed, and will be tried again");
    },
  });
  const tickets = createTickets({ db, bus, blackboard, lane, terms, shadow, log });
  const services: Services = {
    db,
    installation,
    lane,
    terms,
    tickets,
    blackboard,
    engines,
    log,
    team: withLearnedArticles(team, db, log),
    isPaused: async () => slack !== undefined && (await pausedBy(db)) !== undefined,
  };

  for (const agent of [TRIAGE, GENERALIST, REVIEWER, ...terms.team])
    bus.handleRuns(agent, (job, signal) => runJob(job, services, signal), concurrency[agent] ?? concurrency.default);
  bus.handleRemedies((job) => remedyJob(job, services));
  const chores = [every(SWEEP_EVERY_MS, tickets.sweep, log)];
  if (slack) {
    bus.handlePosts((job) => postsJob(job, services, slack));
    // Room for one ticket: a shadow team whose specialists took turns would look slow.
    bus.handleShadowRuns(
      (job, signal) => runJob(job, services, signal),
      terms.mode === "single" ? terms.team.length : 1,
    );
    await startReporting(db, reportWeek(lastWeek(reporting.schedule, new Date())));
    bus.handleReports(() => reportJob(reporting, services, slack));
    chores.push(every(RESCHEDULE_EVERY_MS, () => bus.scheduleReports(cronOf(reporting.schedule)), log));
    chores.push(every(SWEEP_EVERY_MS, () => clearErasedBoards(services), log));
    if (options.retentionDays) chores.push(every(SWEEP_EVERY_MS, retention(options.retentionDays, services), log));
  }

  return {
    services,
    async stop() {
      const running = chores.map((stop) => stop());
      if (redis.status === "ready") await Promise.all(running);
      await bus.close();
    },
  };
}

/** Does a chore now and then regularly, never two at once. Gives a function that stops it and waits for the last. */
function every(ms: number, chore: () => Promise<void>, log: Log): () => Promise<void> {
  let running: Promise<void> | undefined;
  function start(): void {
    running ??= chore()
      .catch((error) => log.warn({ error }, "A regular chore failed, and will be tried again"))
      .finally(() => {
        running = undefined;
      });
  }
  start();
  const timer = setInterval(start, ms);
  return async () => {
    clearInterval(timer);
    await running;
  };
}
