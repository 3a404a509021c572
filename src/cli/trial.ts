import { PACKAGE_DIR } from "../common/package.ts";
import type { Desk } from "../desk/desk.ts";
import { type LocalZendesk, startLocalZendesk } from "../local/helpdesk/local-zendesk.ts";
import { type LocalSlack, startLocalSlack } from "../local/slack/local-slack.ts";
import type { EngineName } from "../ticket/facts/index.ts";
import type { Services } from "../work/services.ts";
import { TIMINGS } from "../work/timings.ts";
import { openDesk } from "./assemble.ts";
import { assembleBot } from "./assemble-bot.ts";
import type { Defer } from "./cleanup.ts";
import { chooseEngine, logFor, readDemoEnvironment, readingAccess } from "./environment.ts";
import type { Host } from "./host.ts";
import { searchAccess } from "./search-access.ts";
import { openThrowaway } from "./storage.ts";

/** The people in the local Slack. */
export const CAST = { agent: "U0AGENT", lead: "U0LEAD", finance: "U0FINANCE" } as const;
export const CHANNELS = { support: "C0SUPPORT", escalations: "C0ESCALATE", reports: "C0REPORTS" } as const;

/** The local helpdesk has no rate limit, and someone is watching for the card to change. */
const LOCAL_HELPDESK_EVERY_MS = 500;

export interface TrialOptions {
  /** Absent: the sample company. */
  desk?: string;
  engine?: EngineName;
  port?: number;
}

export interface Trial {
  slack: LocalSlack;
  services: Services;
  /** Only the sample company has one. */
  zendesk: LocalZendesk | undefined;
}

/** The real bot, with a local Slack, a private Redis and a database in memory. */
export async function startTrial(options: TrialOptions, host: Host, defer: Defer): Promise<Trial> {
  const env = await readDemoEnvironment(options.desk ?? ".", host);
  const engine = chooseEngine(env, options.engine ?? "rules");
  const zendesk = options.desk ? undefined : await startLocalZendesk();
  if (zendesk) defer(zendesk.close);
  const access = { ...readingAccess(env), ...(zendesk && { helpdesk: zendesk.access }) };
  const timings = { ...TIMINGS, ...(zendesk && { helpdeskEveryMs: LOCAL_HELPDESK_EVERY_MS }) };
  const desk = inLocalSlack(
    await openDesk(options.desk ? env.deskDir : PACKAGE_DIR, engine, access, searchAccess(env, defer)),
  );
  for (const warning of desk.warnings) host.warn(warning);
  const log = logFor(env, "warn");

  host.note("Starting the bot with a local Slack, a private Redis and a throwaway database…");
  const db = await openThrowaway(host, log, defer);
  const slack = await startLocalSlack();
  defer(slack.close);
  const { botToken, appToken, apiUrl } = slack;
  const { services } = await assembleBot(
    { env, desk, engine, db, log, defer, timings },
    { botToken, apiUrl, transport: { appToken } },
  );
  return { slack, services, zendesk };
}

/** A desk's own channels and people do not exist in the local Slack, so the local ones stand in for them. */
function inLocalSlack(desk: Desk): Desk {
  const { approvers } = desk.settings;
  const namesTheCast = approvers.some(({ users }) => Object.values(CAST).some((id) => users.includes(id)));
  const standIns = [
    { users: [CAST.lead], upTo: approvers.find(({ upTo }) => upTo)?.upTo ?? { usd: 500 } },
    { users: [CAST.finance], upTo: null },
  ];
  const channels = { channels: [CHANNELS.support], escalations: CHANNELS.escalations, reports: CHANNELS.reports };
  // The local Slack has no rate limits to keep within.
  const slack = { ...channels, postsPerSecond: 1_000, updatesPerMinute: 60_000 };
  // A trial has few tickets, so all of them are compared, within the desk's own cap.
  const shadow = { ...desk.settings.shadow, percent: 100 };
  const people = { approvers: namesTheCast ? approvers : standIns, onCall: { users: [CAST.lead] } };
  // It may be tried at any hour, so it has no working hours.
  return { ...desk, settings: { ...desk.settings, slack, shadow, hours: undefined, ...people } };
}
