import type { Redis } from "ioredis";
import { createBus } from "../../queues/bus.ts";
import { createBlackboard } from "../blackboard/blackboard.ts";
import type { Slack } from "../slack/delivery.ts";
import { installationId } from "../store/database.ts";
import { TRIAGE } from "../ticket/plan.ts";
import { cardJob } from "./card-job.ts";
import { runJob } from "./run-job.ts";
import type { Services } from "./services.ts";
import { createTickets, type Terms } from "./tickets.ts";

const SWEEP_EVERY_MS = 1_000;

export interface WorkersOptions extends Pick<Services, "db" | "team" | "engines" | "log"> {
  redis: Redis;
  lane: string;
  terms: Terms;
  /** Without it, no cards are delivered. */
  slack?: Slack;
}

export interface Workers {
  services: Services;
  stop(): Promise<void>;
}

/** A worker for triage, for each specialist and for cards, and the sweeper behind them. */
export async function startWorkers(options: WorkersOptions): Promise<Workers> {
  const { db, redis, lane, terms, slack, team, engines, log } = options;
  const prefix = `backline:${(await installationId(db)).slice(0, 8)}`;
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
  const services: Services = { db, tickets, blackboard, team, engines, log };

  for (const agent of [TRIAGE, ...terms.team]) bus.handleRuns(agent, (job, signal) => runJob(job, services, signal));
  if (slack) bus.handleCards((job) => cardJob(job, services, slack));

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
