import { cp } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { startPostgres, startRedis } from "../../bench/servers.js";
import { createLog } from "../../src/common/log.ts";
import { PACKAGE_DIR } from "../../src/common/package.ts";
import { openPostgres } from "../../src/store/database.ts";
import { loadJournals, loadTickets } from "../../src/store/journal.ts";
import { calls, tickets } from "../../src/store/schema.ts";
import { claudePlayedBy, socketMode } from "../cli/backline.ts";
import { APPROVERS } from "../support/bot.ts";
import { startZendesk } from "../support/helpdesk/helpdesks.ts";
import { headersOf, type MessagesRequest } from "../support/messages-api/server.ts";
import { scratchFolder } from "../support/scratch.ts";
import { startSlack } from "../support/slack.ts";
import type { AccountFile } from "../support/stripe/objects.ts";
import { READ_KEY, startStripe, WRITE_KEY } from "../support/stripe/server.ts";
import { keptOnFailure } from "./kept-logs.ts";
import { type Player, unreliableModel } from "./model-faults.ts";
import { portsTo } from "./ports.ts";
import { ROLES, supervise } from "./processes.ts";
import { unreliableEvents } from "./slack-events.ts";

export type Rig = Awaited<ReturnType<typeof startRig>>;

export const ESCALATIONS = "C0ESCALATE";
export const ON_CALL = "U0ONCALL";
const SETTINGS = `
connectors: { billing: stripe }
slack: { escalations: ${ESCALATIONS}, postsPerSecond: 1000, updatesPerMinute: 60000 }
onCall: { users: [${ON_CALL}] }
shadow: { percent: 0 }
${APPROVERS}`;

/** One process for Slack and three workers, on a real Postgres and Redis, with every other service on loopback. */
export async function startRig(player: Player, settings: string, accounts: AccountFile[] = []) {
  const keep = keptOnFailure();
  const [postgres, redis] = await Promise.all([startPostgres(), startRedis()]);
  onTestFinished(async () => void (await Promise.all([postgres.close(), redis.close()])));
  const events = unreliableEvents();
  const model = unreliableModel(player, (request: MessagesRequest): number => toClaude.senderOf(headersOf(request)));
  const [slack, stripe] = [await startSlack({ relay: events.relay }), await startStripe(accounts)];
  const [zendesk, claude] = [await startZendesk(), await claudePlayedBy(model.script)];
  const [toZendesk, toClaude] = [await portsTo(zendesk.url, ROLES.length), await portsTo(claude.api.url, ROLES.length)];

  const desk = await scratchFolder({ "backline.yaml": [SETTINGS, zendesk.setting, settings].join("\n") });
  await cp(join(PACKAGE_DIR, "kb"), join(desk, "kb"), { recursive: true });
  const databaseUrl = await postgres.create("chaos");
  const variablesFor = (slot: number) => ({
    ...socketMode(slack),
    ...claude.variables,
    ...zendesk.variables,
    ANTHROPIC_BASE_URL: toClaude.urlFor(slot),
    ZENDESK_API_URL: toZendesk.urlFor(slot),
    DATABASE_URL: databaseUrl,
    REDIS_URL: redis.url,
    STRIPE_API_KEY: READ_KEY,
    STRIPE_WRITE_KEY: WRITE_KEY,
    STRIPE_API_URL: stripe.url,
    OPS_PORT: "0",
  });
  const processes = await supervise(desk, variablesFor, keep);

  const { db, close } = await openPostgres(databaseUrl, createLog("silent"));
  onTestFinished(close);
  const ids = async () => (await db.select({ id: tickets.id }).from(tickets)).map(({ id }) => id);
  const journals = async () => loadJournals(db, await ids());
  keep("journals.jsonl", async () =>
    [...(await journals())].flatMap(([ticket, journal]) => journal.map((event) => ({ ticket, ...event }))),
  );
  keep("model-calls.jsonl", () => db.select().from(calls));
  keep("slack-messages.jsonl", () => slack.channels().flatMap(({ id }) => slack.messages(id)));
  keep("stripe-requests.log", () => stripe.calls.map(({ method, path, params }) => `${method} ${path} ${params}`));
  keep("zendesk-requests.log", () => zendesk.calls.map(({ line }) => line));

  return {
    db,
    postgres,
    redis,
    slack,
    events,
    stripe,
    zendesk: { ...zendesk, senderOf: toZendesk.senderOf },
    claude: claude.api,
    model,
    processes,
    keep,
    journals,
    tickets: async () => loadTickets(db, await ids()),
    /** Stops the processes. None may have crashed, fail to stop, or have sent the model what it refuses. */
    async finish() {
      const exitCodes = await processes.drain();
      const { rejected, scriptErrors } = claude.api;
      expect.soft({ crashes: processes.crashes, exitCodes, rejected, scriptErrors }).toEqual({
        crashes: [],
        exitCodes: ROLES.map(() => 0),
        rejected: [],
        scriptErrors: [],
      });
    },
  };
}
