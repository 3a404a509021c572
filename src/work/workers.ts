import type { Redis } from "ioredis";
import { createBus } from "../../queues/bus.ts";
import { createPacing } from "../../queues/pacing.ts";
import type { Team } from "../agents/team.ts";
import { createBlackboard } from "../blackboard/blackboard.ts";
import { NotYet } from "../common/errors.ts";
import type { ShadowSettings } from "../compare/shadow.ts";
import { cronOf, lastWeek } from "../compare/weeks.ts";
import type { Slack } from "../slack/delivery.ts";
import { installationId } from "../store/database.ts";
import { deskStateReader } from "../store/desk-state.ts";
import { startReporting } from "../store/weekly-reports.ts";
import { GENERALIST, REVIEWER, TRIAGE } from "../ticket/plan.ts";
import { refOf } from "../ticket/view.ts";
import { postsJob, type SlackRates } from "./jobs/delivery.ts";
import { remedyJob } from "./jobs/remedy.ts";
import { runJob } from "./jobs/run.ts";
import { type Reporting, reportJob, reportWeek } from "./jobs/weekly-report.ts";
import { withLearnedArticles } from "./learning.ts";
import { operatorLine } from "./operator.ts";
import { clearErasedBoards, retention } from "./periodic/erasure.ts";
import { every } from "./periodic/every.ts";
import { redisPrefix } from "./prefix.ts";
import type { Services } from "./services.ts";
import { createTickets } from "./tickets.ts";

const SWEEP_EVERY_MS = 1_000;
const RESCHEDULE_EVERY_MS = 300_000;

export interface ServicesOptions extends Pick<Services, "db" | "lane" | "terms" | "engines" | "log"> {
  redis: Redis;
  team: Team;
  shadow: ShadowSettings;
  /** Without it, nothing is posted and nothing can be paused. */
  slack: Slack | undefined;
  operatorChannel: string | undefined;
}

/** All that a process needs to take tickets in and change them. It works on none until `startWorkers`. */
export async function openServices(options: ServicesOptions): Promise<Services> {
  const { db, redis, lane, terms, shadow, slack, team, engines, log } = options;
  const installation = await installationId(db);
  const prefix = redisPrefix(installation);
  const isRedisUp = (): boolean => redis.status === "ready";
  const blackboard = createBlackboard(redis, prefix);
  const pacing = createPacing(redis, prefix);
  const bus = createBus({
    redis,
    prefix: `${prefix}:${lane}`,
    queues: agentsOf(terms),
    onError(error, { queue, ticketId }) {
      // Each queue repeats a lost connection, which the client's owner reports once.
      if (error instanceof NotYet || !isRedisUp()) return;
      log.warn({ error, queue, ticket: ticketId && refOf(ticketId) }, "A job failed, and will be tried again");
    },
  });
  const readDeskState = deskStateReader(db);
  const teamWith = withLearnedArticles(team, db, log);

  return {
    db,
    installation,
    lane,
    terms,
    bus,
    pacing,
    blackboard,
    engines,
    files: slack?.files,
    log,
    isRedisUp,
    tickets: createTickets({ db, bus, blackboard, lane, terms, shadow, log }),
    team: async (desk) => teamWith((desk ?? (await readDeskState())).articles),
    deskState: slack ? readDeskState : async () => ({ ...(await readDeskState()), paused: false }),
    tellOperator: operatorLine(pacing, log, slack, options.operatorChannel),
  };
}

function agentsOf({ team }: Services["terms"]): string[] {
  return [TRIAGE, GENERALIST, REVIEWER, ...team];
}

export interface WorkersOptions {
  /** Jobs at once in this process, by queue. */
  concurrency: { default: number } & Record<string, number>;
  posting: { slack: Slack; rates: SlackRates; reporting: Reporting } | undefined;
  retentionDays?: number | null | undefined;
}

/** A worker for each agent, for remedies, shadows, reports and Slack, and the sweeper. Gives a function that ends the chores. */
export async function startWorkers(
  services: Services,
  { concurrency, posting, retentionDays }: WorkersOptions,
): Promise<() => Promise<void>> {
  const { db, bus, tickets, terms, log } = services;
  const atOnce = (queue: string, usual = concurrency.default): number => concurrency[queue] ?? usual;

  for (const agent of agentsOf(terms))
    bus.handleRuns(agent, (job, signal) => runJob(job, services, signal), atOnce(agent));
  bus.handleRemedies((job) => remedyJob(job, services), atOnce("remedies"));
  // Indexing starts now, so that the first ticket need not wait for it.
  const { library, meaning } = await services.team();
  void meaning?.whenIndexed(library);
  const chores = [every(SWEEP_EVERY_MS, tickets.sweep, log)];
  if (posting) {
    const { slack, rates, reporting } = posting;
    bus.handlePosts((job) => postsJob(job, rates, services, slack), atOnce("posts"));
    // Room for one ticket: a shadow team whose specialists took turns would look slow.
    const shadows = atOnce("shadows", terms.mode === "single" ? terms.team.length : 1);
    bus.handleShadowRuns((job, signal) => runJob(job, services, signal), shadows);
    await startReporting(db, reportWeek(lastWeek(reporting.schedule, new Date())));
    bus.handleReports(() => reportJob(reporting, services, slack));
    chores.push(every(RESCHEDULE_EVERY_MS, () => bus.scheduleReports(cronOf(reporting.schedule)), log));
    chores.push(every(SWEEP_EVERY_MS, () => clearErasedBoards(services), log));
    if (retentionDays) chores.push(every(SWEEP_EVERY_MS, retention(retentionDays, services), log));
  }

  return async () => {
    const running = chores.map((stop) => stop());
    if (services.isRedisUp()) await Promise.all(running);
  };
}
