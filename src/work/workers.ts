import type { Redis } from "ioredis";
import { createBus } from "../../queues/bus.ts";
import type { Team } from "../agents/team.ts";
import { createBlackboard } from "../blackboard/blackboard.ts";
import type { Slack } from "../slack/delivery.ts";
import { installationId } from "../store/database.ts";
import { pausedBy } from "../store/pauses.ts";
import { TRIAGE } from "../ticket/plan.ts";
import { withLearnedArticles } from "./learning.ts";
import { postsJob } from "./posts-job.ts";
import { remedyJob } from "./remedy-job.ts";
import { runJob } from "./run-job.ts";
import type { Services } from "./services.ts";
import { createTickets } from "./tickets.ts";

const SWEEP_EVERY_MS = 1_000;

export interface WorkersOptions extends Pick<Services, "db" | "lane" | "terms" | "engines" | "log"> {
  redis: Redis;
  team: Team;
  /** Without it, nothing is posted and nothing can be paused. */
  slack?: Slack;
}

export interface Workers {
  services: Services;
  stop(): Promise<void>;
}

/** A worker for triage, for each specialist, for remedies and for Slack, and the sweeper behind them. */
export async function startWorkers(options: WorkersOptions): Promise<Workers> {
  const { db, redis, lane, terms, slack, team, engines, log } = options;
  const installation = await installationId(db);
  const prefix = `backline:${installation.slice(0, 8)}`;
  const blackboard = createBlackboard(redis, prefix);
  const bus = createBus({
    redis,
    prefix: `${prefix}:${lane}`,
    onError(error, context) {
      // Each queue repeats a lost connection, which the client's owner reports once.
      if (redis.status === "ready") log.warn({ error, ...context }, "A job failed, and will be tried again");
    },
  });
  const tickets = createTickets({ db, bus, blackboard, lane, terms, log });
  const services: Services = {
    db,
    installation,
    lane,
    terms,
    tickets,
    blackboard,
    engines,
    log,
    team: withLearnedArticles(team, db),
    isPaused: async () => slack !== undefined && (await pausedBy(db)) !== undefined,
  };

  for (const agent of [TRIAGE, ...terms.team]) bus.handleRuns(agent, (job, signal) => runJob(job, services, signal));
  bus.handleRemedies((job) => remedyJob(job, services));
  if (slack) bus.handlePosts((job) => postsJob(job, services, slack));

  let sweeping: Promise<void> | undefined;
  const timer = setInterval(() => {
    sweeping ??= tickets
      .sweep()
      .catch((error) => log.warn({ error }, "Could not sweep for overdue work"))
      .finally(() => {
        sweeping = undefined;
      });
  }, SWEEP_EVERY_MS);

  return {
    services,
    async stop() {
      clearInterval(timer);
      if (redis.status === "ready") await sweeping;
      await bus.close();
    },
  };
}
