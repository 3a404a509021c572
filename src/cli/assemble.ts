import Anthropic from "@anthropic-ai/sdk";
import { claudeEngine } from "../agents/claude.ts";
import { rulesEngine } from "../agents/rules/engine.ts";
import type { Team } from "../agents/team.ts";
import { SetupError } from "../common/errors.ts";
import type { Log } from "../common/log.ts";
import { withLedger } from "../connectors/sample-ledger.ts";
import { type ConnectorAccess, NO_STRIPE_KEY } from "../desk/connectors.ts";
import { type Desk, loadDesk } from "../desk/desk.ts";
import { reportsChannel } from "../desk/settings.ts";
import { connectSlack, listenToSlack, type SlackConnection } from "../slack/app.ts";
import type { Slack } from "../slack/delivery.ts";
import type { Db } from "../store/database.ts";
import { sampleLedgerIn } from "../store/sample-ledger.ts";
import type { EngineName } from "../ticket/report.ts";
import { slackInbox } from "../work/inbox.ts";
import type { Services } from "../work/services.ts";
import { startWorkers } from "../work/workers.ts";
import type { Defer } from "./cleanup.ts";
import type { Environment } from "./environment.ts";
import { openRedis } from "./redis.ts";
import { note } from "./terminal.ts";

export interface Parts {
  env: Environment;
  desk: Desk;
  engine: EngineName;
  db: Db;
  log: Log;
  defer: Defer;
}

/** Loads the desk, and tells the operator what is amiss in it. */
export async function openDesk(dir: string, engine: EngineName, access: ConnectorAccess): Promise<Desk> {
  const desk = await loadDesk(dir, access);
  if (desk.settings.connectors.billing === "stripe" && !access.stripe?.readKey) throw new SetupError(NO_STRIPE_KEY);
  const { triage, reviewer, specialists, prices } = desk.team;
  const models = new Set(engine === "claude" ? [triage, reviewer, ...specialists].map(({ model }) => model) : []);
  const unpriced = [...models]
    .filter((model) => !prices.has(model))
    .map((model) => `${model} has no price, so costs will show as unknown. Add it under prices in backline.yaml.`);
  for (const warning of [...desk.warnings, ...unpriced]) note(`Warning: ${warning}`);
  return desk;
}

/** Queues and workers for one lane of tickets. */
export async function assembleTeam(parts: Parts, lane: string, slack?: Slack): Promise<Services> {
  const { env, desk, engine, db, log, defer } = parts;
  const { settings, sampleRecords } = desk;
  const team = withSampleLedger(desk, db);
  const redis = await openRedis(env, log, defer);

  // Without a key and a URL of its own, the SDK would go looking for a profile on disk.
  const { ANTHROPIC_API_KEY: apiKey, ANTHROPIC_BASE_URL: baseURL = "https://api.anthropic.com" } = env;
  const claude = apiKey ? claudeEngine(new Anthropic({ apiKey, baseURL }), team.prices) : undefined;
  const engines = { rules: rulesEngine, claude };

  const terms = {
    engine,
    mode: settings.mode,
    sampleRecords,
    canAct: team.connectors.billing?.writer !== undefined,
    limits: settings.limits,
    policy: settings.plans,
    deadlines: settings.deadlines,
    escalationsChannel: settings.slack.escalations ?? null,
    team: team.specialists.map(({ name }) => name),
  };
  const workers = await startWorkers({
    db,
    redis,
    lane,
    terms,
    shadow: settings.shadow,
    retentionDays: settings.retentionDays,
    concurrency: settings.concurrency,
    reporting: { schedule: settings.report, channel: reportsChannel(settings) },
    slack,
    team,
    engines,
    log,
  });
  defer(workers.stop);
  return workers.services;
}

/** Only the sample's accounts can be acted on. To pretend to refund from a company's own export would be a lie. */
function withSampleLedger({ team, settings }: Desk, db: Db): Team {
  const { billing } = team.connectors;
  if (!billing || settings.connectors.billing !== "sample") return team;
  return { ...team, connectors: { ...team.connectors, billing: withLedger(billing, sampleLedgerIn(db)) } };
}

/** The whole bot: the team, listening to Slack. `port` is where HTTP mode listens. */
export async function assembleBot(
  parts: Parts,
  connection: SlackConnection,
): Promise<{ services: Services; port: number | undefined }> {
  const { desk, log, defer } = parts;
  const slack = await connectSlack(connection, desk.settings.approvers, log);
  const services = await assembleTeam(parts, "slack", slack);

  const channels = desk.settings.slack.channels?.length ? desk.settings.slack.channels : undefined;
  const { port, stop } = await listenToSlack(slack, {
    connection,
    channels,
    inbox: slackInbox(services, desk.settings.report),
    log,
  });
  defer(stop);
  return { services, port };
}
