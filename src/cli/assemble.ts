import type { Redis } from "ioredis";
import type { Engine } from "../agents/engines/engine.ts";
import { rulesEngine } from "../agents/engines/rules/engine.ts";
import type { Team } from "../agents/team.ts";
import { modelUsers } from "../agents/team.ts";
import { SetupError } from "../common/errors.ts";
import type { Log } from "../common/log.ts";
import { withLedger } from "../connectors/sample-ledger.ts";
import { type ConnectorAccess, NO_STRIPE_KEY } from "../desk/connectors.ts";
import { type Desk, loadDesk, type SearchAccess } from "../desk/desk.ts";
import type { Slack } from "../slack/delivery.ts";
import type { Db } from "../store/database.ts";
import { sampleLedgerIn } from "../store/sample-ledger.ts";
import { BILLING_ACTION_TYPES } from "../ticket/actions/index.ts";
import type { EngineName } from "../ticket/facts/index.ts";
import { openServices, type Services } from "../work/services.ts";
import type { Timings } from "../work/timings.ts";
import { startWorkers } from "../work/workers.ts";
import type { Defer } from "./cleanup.ts";
import type { Environment } from "./environment.ts";
import { openRedis } from "./redis.ts";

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
  /** Takes Claude's place, given the real one if there is a key. */
  replaceClaude?: ((claude: Engine | undefined) => Engine | undefined) | undefined;
}

/** Loads the desk for that engine, which may add to its warnings. */
export async function openDesk(
  dir: string,
  engine: EngineName,
  access: ConnectorAccess,
  search?: SearchAccess,
): Promise<Desk> {
  const desk = await loadDesk(dir, access, search);
  if (desk.settings.connectors.billing === "stripe" && !access.stripe?.readKey) throw new SetupError(NO_STRIPE_KEY);
  const { prices } = desk.team;
  const models = new Set(engine === "claude" ? modelUsers(desk.team).map(({ model }) => model) : []);
  const unpriced = [...models]
    .filter((model) => !prices.has(model))
    .map((model) => `${model} has no price, so costs will show as unknown. Add it under prices in backline.yaml.`);
  return { ...desk, warnings: [...desk.warnings, ...unpriced] };
}

/** Queues and workers for one lane of tickets, without Slack. */
export async function assembleTeam(parts: Parts, lane: string): Promise<Services> {
  const { env, desk, log, defer } = parts;
  const services = await servicesFor(parts, await openRedis(env, log, defer), lane);
  defer(await startWorkers(services, { concurrency: desk.settings.concurrency, posting: undefined }));
  return services;
}

export async function servicesFor(parts: Parts, redis: Redis, lane: string, slack?: Slack): Promise<Services> {
  const { env, desk, engine, db, log, defer, drainMs = 0 } = parts;
  const { settings, sampleRecords } = desk;
  const team = withSampleLedger(desk, db);
  const claude = await claudeFor(env, team);
  const engines = { rules: rulesEngine, claude: parts.replaceClaude?.(claude) ?? claude };

  const terms = {
    engine,
    mode: settings.mode,
    sampleRecords,
    performs: BILLING_ACTION_TYPES.filter((type) => team.connectors.billing?.handlers?.[type]),
    limits: settings.limits,
    policy: settings.plans,
    deadlines: settings.deadlines,
    ...(settings.hours && { hours: { ...settings.hours, zone: settings.timeZone ?? "UTC" } }),
    team: team.specialists.map(({ name }) => name),
  };
  const operatorChannel = settings.slack.escalations ?? settings.slack.reports ?? undefined;
  const services = await openServices({
    db,
    redis,
    lane,
    terms,
    shadow: settings.shadow,
    incidents: { rule: settings.incidents, channel: settings.slack.escalations ?? undefined },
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

async function claudeFor(env: Environment, { prices }: Team): Promise<Engine | undefined> {
  // Without a key and a URL of its own, the SDK would go looking for a profile on disk.
  const { ANTHROPIC_API_KEY: apiKey, ANTHROPIC_BASE_URL: baseURL = "https://api.anthropic.com" } = env;
  if (!apiKey) return undefined;
  // The SDK is slow to load, and the rules engine has no use for its client.
  const { default: Anthropic } = await import("@anthropic-ai/sdk");
  const { claudeEngine } = await import("../agents/engines/claude.ts");
  return claudeEngine(new Anthropic({ apiKey, baseURL }), prices);
}

/** Only the sample's accounts can be acted on. To pretend to refund from a company's own export would be a lie. */
function withSampleLedger({ team, settings }: Desk, db: Db): Team {
  const { billing } = team.connectors;
  if (!billing || settings.connectors.billing !== "sample") return team;
  return { ...team, connectors: { ...team.connectors, billing: withLedger(billing, sampleLedgerIn(db)) } };
}
