import { expect, onTestFinished, vi } from "vitest";
import { assembleBot } from "../../src/cli/assemble-bot.ts";
import { readEnvironment } from "../../src/cli/environment.ts";
import { createLog } from "../../src/common/log.ts";
import type { ConnectorAccess } from "../../src/desk/connectors.ts";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import type { Db } from "../../src/store/database.ts";
import { loadTicket } from "../../src/store/journal.ts";
import { ticketInThread } from "../../src/store/ticket-index.ts";
import { listTickets, loadRecords } from "../../src/store/views.ts";
import { owed } from "../../src/ticket/owed.ts";
import type { Timings } from "../../src/work/timings.ts";
import { sampleDeskWith } from "./desk.ts";
import { sharedMeaning } from "./meaning.ts";
import { type Script, startMessagesApi } from "./messages-api/server.ts";
import { emptyRedis } from "./redis.ts";
import { startSlack, type TestSlack } from "./slack.ts";

export const CHANNEL = "C0SUPPORT";
const SAMPLE_CONNECTORS = "connectors: { billing: sample, logs: sample, status: sample }";
export const APPROVERS = "approvers: [{ users: [U0LEAD], upTo: { usd: 500 } }, { users: [U0FINANCE] }]";
export const DPA = "Please sign our data processing addendum.";
export const ACME = "billing@acme.example was charged twice after upgrading and their order export is empty.";

/** A test's bot has the shipped settings unless the test gives others. It only waits less, so that no test sits idle. */
const QUICK_TIMINGS: Timings = {
  backoff: { firstMs: 20, longestMs: 160 },
  sweepEveryMs: 150,
  resendAfterMs: 300,
  lookEveryMs: 150,
  catchUpEveryMs: 50,
  helpdeskEveryMs: 200,
  postSettlesMs: 100,
  lostTurnMs: 20,
  rateSecondMs: 10,
};

export interface BotOptions {
  /** Lines of backline.yaml, beside the sample connectors. */
  settings?: string;
  /** Files to add to, or replace in, the sample desk. To change articles later, give at least one under kb/. */
  files?: Record<string, string>;
  /** Plays Claude. Without it the rules engine runs. */
  model?: Script;
  /** Searches by meaning too. Without it, by words alone, which needs no model. */
  meaning?: boolean;
  access?: ConnectorAccess;
  extraModels?: string[];
  http?: boolean;
  /** Absent: it starts on an empty Redis, even after a restart. */
  redisUrl?: string;
  timings?: Partial<Timings>;
  /** The Slack of an earlier bot, for a restart. */
  slack?: TestSlack;
}

interface Press {
  ts?: string;
  user?: string;
  channel?: string;
  teamId?: string;
  wait?: boolean;
  /** Words that tell the message from others with the same button. */
  showing?: string;
}

/** The real bot, between a local Slack and a strict Messages API. */
export async function startBot(db: Db, options: BotOptions = {}) {
  const files = { "backline.yaml": `${SAMPLE_CONNECTORS}\n${options.settings ?? ""}`, ...options.files };
  const desk = await sampleDeskWith(files, options.access, options.meaning ? { startMeaning: sharedMeaning } : {});
  const { dir } = desk;

  const slack = options.slack ?? (await startSlack({ retryDelaysMs: [10] }));
  const redisUrl = options.redisUrl ?? (await emptyRedis()).url;
  const api = await startMessagesApi(options.model ?? unscripted, { extraModels: options.extraModels });
  const logs: string[] = [];
  const undos: (() => unknown)[] = [];
  async function stop() {
    while (undos.length > 0) await undos.pop()?.();
  }
  onTestFinished(async () => {
    await stop();
    await api.close();
    expect(api.rejected).toEqual([]);
    expect(api.scriptErrors).toEqual([]);
  });

  await desk.team.meaning?.whenIndexed(desk.team.library);
  const { services, listener, port } = await assembleBot(
    {
      env: {
        ...(await readEnvironment(dir)),
        ANTHROPIC_API_KEY: api.apiKey,
        ANTHROPIC_BASE_URL: api.url,
        REDIS_URL: redisUrl,
      },
      desk,
      timings: { ...QUICK_TIMINGS, ...options.timings },
      engine: options.model ? "claude" : "rules",
      db,
      log: createLog("debug", { write: (line) => logs.push(line) }),
      defer: (undo) => undos.push(undo),
    },
    {
      botToken: slack.botToken,
      apiUrl: slack.apiUrl,
      transport: options.http
        ? { signingSecret: slack.signingSecret, port: 0, host: "127.0.0.1" }
        : { appToken: slack.appToken },
    },
  );
  // Or it could use up a failure that a test has planned for something else.
  await vi.waitUntil(() => logs.some((line) => /Caught up|periodic task failed/.test(line)), {
    interval: 5,
    timeout: 20_000,
  });
  const requestUrl = `http://127.0.0.1:${port}/slack/events`;
  if (options.http) slack.deliverOverHttp(requestUrl);

  /** Waits until nothing is owed on the ticket in that thread, and gives what a person and a program would see. */
  async function settled(ts: string, channel = CHANNEL) {
    const id = (await ticketInThread(db, { channel, ts })) ?? expect.unreachable("That message is not a ticket.");
    const load = async () => (await loadTicket(db, id)) ?? expect.unreachable();
    await services.tickets
      .until({ id, ticket: await load() }, (ticket) => owed(ticket).length === 0, AbortSignal.timeout(45_000))
      .catch(async () => expect(owed(await load())).toEqual([]));

    const [record = expect.unreachable()] = await loadRecords(db, [id]);
    const replies = slack.thread(channel, ts).filter(({ bot_id }) => bot_id === "B0BOT");
    const card = replies[0] ? renderMessage(replies[0]) : "";
    const thread = replies.map(renderMessage);
    return {
      ...record.view,
      thread,
      ticketId: id,
      events: record.events,
      ts,
      replies,
      card,
      cardTs: replies[0]?.ts ?? "",
    };
  }

  /** Presses the newest button of that kind in a thread, or with `ts` left out anywhere in a channel. */
  function press(actionId: string, { ts, user = "U0AGENT", channel = CHANNEL, showing = "", ...rest }: Press) {
    const messages = ts ? slack.thread(channel, ts) : slack.messages(channel);
    const message = messages.findLast((candidate) => {
      return (
        JSON.stringify(candidate.blocks ?? []).includes(`"action_id":"${actionId}"`) &&
        renderMessage(candidate).includes(showing)
      );
    });
    return slack.click({
      channel,
      ts: message?.ts ?? expect.unreachable(`No "${actionId}" button.`),
      actionId,
      user,
      ...rest,
    });
  }

  async function form(actionId: string, where: Press) {
    const view = (await press(actionId, where)).view ?? expect.unreachable("No form opened.");
    return {
      text: renderMessage(view),
      submit: (values: Record<string, string> = {}) => slack.submit({ view, values }),
    };
  }

  return {
    press,
    form,
    /** Fills in a form and sends it, and waits for what follows. */
    async decide(actionId: string, where: Press & { ts: string }, values: Record<string, string> = {}) {
      expect(await (await form(actionId, where)).submit(values)).toEqual({ acked: true });
      return settled(where.ts);
    },
    reply: async (ts: string, text: string, user = "U0AGENT") => {
      await slack.post({ threadTs: ts, text, user });
      return settled(ts);
    },
    dir,
    slack,
    api,
    services,
    listener,
    logs,
    requestUrl,
    stop,
    settled,
    ticket: async (text: string) => settled((await slack.post({ text })).ts),
    tickets: async () => (await listTickets(db, null)).views,
  };
}

function unscripted(): never {
  throw new Error("The rules engine must not call a model.");
}
