import Anthropic from "@anthropic-ai/sdk";
import type { Redis } from "ioredis";
import { claudeEngine } from "../agents/engines/claude.ts";
import { rulesEngine } from "../agents/engines/rules/engine.ts";
import type { Team } from "../agents/team.ts";
import { SetupError } from "../common/errors.ts";
import type { Log } from "../common/log.ts";
import { withLedger } from "../connectors/sample-ledger.ts";
import { type ConnectorAccess, NO_STRIPE_KEY } from "../desk/connectors.ts";
import { type Desk, loadDesk, type SearchAccess } from "../desk/desk.ts";
import { reportsChannel } from "../desk/settings.ts";
import { connectSlack, listenToSlack, type SlackAccess, type SlackConnection } from "../slack/app.ts";
import type { Slack } from "../slack/delivery.ts";
import type { Db } from "../store/database.ts";
import { sampleLedgerIn } from "../store/sample-ledger.ts";
import { BILLING_ACTION_TYPES } from "../ticket/actions/index.ts";
import type { EngineName } from "../ticket/facts/index.ts";
import { slackInbox } from "../work/inbox.ts";
import { keepCaughtUp } from "../work/periodic/catching-up.ts";
import { openServices, type Services } from "../work/services.ts";
import type { Timings } from "../work/timings.ts";
import { startWorkers } from "../work/workers.ts";
import type { Defer } from "./cleanup.ts";
import type { Environment } from "./environment.ts";
import { note } from "./print/terminal.ts";
import { openRedis, sharingNews } from "./redis.ts";

export interface Parts {
  env: Environment;
  desk: Desk;
  engine: EngineName;
  db: Db;
  log: Log;
  defer: Defer;
  /** How long jobs in flight may go on when the process stops. Absent: they are stopped at once. */
  drainMs?: number;
  timings?: Timings;
}

/** Loads the desk, and tells the operator what is amiss in it. */
export async function openDesk(
  dir: string,
  engine: EngineName,
  access: ConnectorAccess,
  search?: SearchAccess,
): Promise<Desk> {
  const desk = await loadDesk(dir, access, search);
  if (desk.settings.connectors.billing === "stripe" && !access.stripe?.readKey) throw new SetupError(NO_STRIPE_KEY);
  const { triage, reviewer, specialists, prices } = desk.team;
  const models = new Set(engine === "claude" ? [triage, reviewer, ...specialists].map(({ model }) => model) : []);
  const unpriced = [...models]
    .filter((model) => !prices.has(model))
    .map((model) => `${model} has no price, so costs will show as unknown. Add it under prices in backline.yaml.`);
  for (const warning of [...desk.warnings, ...unpriced]) note(`Warning: ${warning}`);
  return desk;
}

/** Queues and workers for one lane of tickets, without Slack. */
export async function assembleTeam(parts: Parts, lane: string): Promise<Services> {
  const { env, desk, log, defer } = parts;
  const services = await servicesFor(parts, await openRedis(env, log, defer), lane);
  defer(await startWorkers(services, { concurrency: desk.settings.concurrency, posting: undefined }));
  return services;
}

async function servicesFor(parts: Parts, redis: Redis, lane: string, slack?: Slack): Promise<Services> {
  const { env, desk, engine, db, log, defer, drainMs = 0 } = parts;
  const { settings, sampleRecords } = desk;
  const team = withSampleLedger(desk, db);

  // Without a key and a URL of its own, the SDK would go looking for a profile on disk.
  const { ANTHROPIC_API_KEY: apiKey, ANTHROPIC_BASE_URL: baseURL = "https://api.anthropic.com" } = env;
  const claude = apiKey ? claudeEngine(new Anthropic({ apiKey, baseURL }), team.prices) : undefined;
  const engines = { rules: rulesEngine, claude };

  const terms = {
    engine,
    mode: settings.mode,
    sampleRecords,
    performs: BILLING_ACTION_TYPES.filter((type) => team.connectors.billing?.handlers?.[type]),
    limits: settings.limits,
    policy: settings.plans,
    deadlines: settings.deadlines,
    team: team.specialists.map(({ name }) => name),
  };
  const operatorChannel = settings.slack.escalations ?? settings.slack.reports ?? undefined;
  const services = await openServices({
    db,
    redis,
    lane,
    terms,
    shadow: settings.shadow,
    slack,
    operatorChannel,
    team,
    engines,
    log,
    timings: parts.timings,
  });
  defer(() => services.bus.close(drainMs));
  return services;
}

/** Only the sample's accounts can be acted on. To pretend to refund from a company's own export would be a lie. */
function withSampleLedger({ team, settings }: Desk, db: Db): Team {
  const { billing } = team.connectors;
  if (!billing || settings.connectors.billing !== "sample") return team;
  return { ...team, connectors: { ...team.connectors, billing: withLedger(billing, sampleLedgerIn(db)) } };
}

/**
 * The bot. It takes events from Slack if `access` has a transport, and does the work unless told not to. `port` is where
 * HTTP mode listens.
 */
export async function assembleBot(
  parts: Parts,
  access: SlackAccess | SlackConnection,
  works = true,
): Promise<{ services: Services; port: number | undefined }> {
  const { env, desk, log, defer } = parts;
  const { settings } = desk;
  const redis = await openRedis(env, log, defer);
  const slack = await connectSlack(access, settings.approvers, log, await sharingNews(redis, defer));
  const services = await servicesFor(parts, redis, "slack", slack);

  if (works) {
    const reporting = { schedule: settings.report, channel: reportsChannel(settings) };
    const posting = { slack, rates: settings.slack, reporting };
    const { concurrency, retentionDays } = settings;
    defer(await startWorkers(services, { concurrency, posting, retentionDays }));
  }
  if (!("transport" in access)) return { services, port: undefined };

  const channels = settings.slack.channels?.length ? settings.slack.channels : undefined;
  const listener = await listenToSlack(slack, {
    connection: access,
    channels,
    inbox: slackInbox(services, { schedule: settings.report, escalationsChannel: settings.slack.escalations }),
    log,
  });
  defer(listener.stop);
  defer(await keepCaughtUp(listener, services));
  return { services, port: listener.port };
}
