import { readdirSync, readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { App, LogLevel, type ReceiverEvent } from "@slack/bolt";
import { describe, expect, type TestContext, test } from "vitest";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { type SlackEvent, startLocalSlack } from "../../src/local/slack/local-slack.ts";

const channel = "C0SUPPORT";

class RecordingApp extends App {
  readonly heard: ReceiverEvent[] = [];
  refusalsLeft = 0;
  stallsLeft = 0;

  override async processEvent(event: ReceiverEvent): Promise<void> {
    this.heard.push(event);
    if (this.refusalsLeft-- > 0) throw new Error("The inbox is down.");
    if (this.stallsLeft-- > 0) return;
    return super.processEvent(event);
  }

  get events(): SlackEvent[] {
    return this.heard.flatMap(({ body }) => body.event ?? []);
  }
}

const ignore = () => {};
const silent = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setName: ignore,
  setLevel: ignore,
  getLevel: () => LogLevel.ERROR,
};

async function start(mode: string, { onTestFinished }: TestContext) {
  const slack = await startLocalSlack({ retryDelaysMs: [1] });
  const slackApiUrl = slack.apiUrl;
  const app = new RecordingApp({
    token: slack.botToken,
    deferInitialization: true,
    logger: silent,
    clientOptions: { slackApiUrl, retryConfig: { retries: 0 } },
    installerOptions: { clientOptions: { slackApiUrl } },
    ...(mode === "HTTP" ? { signingSecret: slack.signingSecret } : { socketMode: true, appToken: slack.appToken }),
  });
  onTestFinished(async () => {
    await app.stop();
    await slack.close();
  });
  await app.init();

  if (mode === "HTTP") {
    const server = await app.start({ port: 0, host: "127.0.0.1" });
    slack.deliverOverHttp(`http://127.0.0.1:${(server.address() as AddressInfo).port}/slack/events`);
  } else {
    await Promise.all([app.start(), slack.connected()]);
  }
  return { slack, app };
}

// A socket can refuse only by silence, at three seconds an attempt.
test("over HTTP, a failed event is retried three times under one event_id, and a raw one is not", async (context) => {
  const { slack, app } = await start("HTTP", context);
  app.refusalsLeft = 5;

  const raw = slack.deliver({ type: "channel_shared", channel });
  await slack.post({ text: "Charged twice" });

  const attempts = app.heard.filter(({ body }) => body.event.type === "message");
  expect(attempts.map(({ retryNum }) => retryNum ?? 0)).toEqual([0, 1, 2, 3]);
  expect(new Set(attempts.map(({ body }) => body.event_id)).size).toBe(1);
  expect(await raw).toEqual({ acked: false });
  expect(app.heard).toHaveLength(5);
});

describe.concurrent.each(["Socket Mode", "HTTP"])("over %s", (mode) => {
  test("an event that is not acked in three seconds is sent again", async (context) => {
    const { slack, app } = await start(mode, context);
    app.stallsLeft = 1;

    await slack.post({ text: "Anyone there?" });

    const [first, ...retries] = app.heard;
    expect(retries).toMatchObject([
      { retryNum: 1, retryReason: expect.stringMatching(/\w/), body: { event_id: first?.body.event_id } },
    ]);
  });

  test("a typed ticket arrives escaped, and the answer lands in its thread", async (context) => {
    const { slack, app } = await start(mode, context);
    app.message(async ({ message, say }) => void (await say({ text: "On it", thread_ts: message.ts })));

    const { ts } = await slack.post({ text: "Fenwick & Oake <!channel> cc <@U0LEAD>" });

    await slack.until(() => slack.thread(channel, ts).length === 2);
    expect(slack.thread(channel, ts)).toMatchObject([
      { user: "U0AGENT", text: "Fenwick &amp; Oake &lt;!channel&gt; cc <@U0LEAD>", reply_count: 1 },
      { user: "U0BOT", bot_id: "B0BOT", text: "On it", thread_ts: ts },
    ]);
    expect(app.heard[0]?.body).toMatchObject({
      authorizations: [{ team_id: "T0TEAM", user_id: "U0BOT" }],
      is_ext_shared_channel: false,
    });
  });

  test("a mention of the bot arrives twice, under different event_ids", async (context) => {
    const { slack, app } = await start(mode, context);

    const { ts } = await slack.post({ text: "<@U0BOT> help" });

    expect(app.events.map((event) => `${event.type} ${event.ts}`).sort()).toEqual([
      `app_mention ${ts}`,
      `message ${ts}`,
    ]);
    expect(app.heard[0]?.body.event_id).not.toBe(app.heard[1]?.body.event_id);
  });

  test("a mention in a shared channel arrives marked as shared", async (context) => {
    const { slack, app } = await start(mode, context);
    slack.addChannel({ id: "C0PARTNER", extShared: true });

    await slack.post({ channel: "C0PARTNER", text: "<@U0BOT> help" });

    const mention = app.heard.find(({ body }) => body.event.type === "app_mention");
    expect(mention?.body).toMatchObject({ is_ext_shared_channel: true, event: { channel: "C0PARTNER" } });
  });

  test("a message in a private channel comes from a group", async (context) => {
    const { slack, app } = await start(mode, context);
    slack.addChannel({ id: "C0VIP", private: true });

    await slack.post({ channel: "C0VIP", text: "Hello" });

    expect(app.events).toMatchObject([{ type: "message", channel_type: "group" }]);
  });

  test("nothing is heard from a channel the bot has not joined", async (context) => {
    const { slack, app } = await start(mode, context);
    slack.addChannel({ id: "C0SALES", member: false });

    await slack.post({ channel: "C0SALES", text: "Lunch?" });

    expect(app.events).toEqual([]);
  });

  test("edits and deletions are reported, and a post with replies leaves a tombstone", async (context) => {
    const { slack, app } = await start(mode, context);
    const ticket = await slack.post({ text: "$149" });
    const reply = await slack.post({ text: "Any news?", threadTs: ticket.ts });

    await slack.edit(channel, ticket.ts, "$194");
    await slack.remove(channel, ticket.ts);
    await slack.remove(channel, reply.ts);

    expect(app.events.slice(2)).toMatchObject([
      { subtype: "message_changed", message: { ts: ticket.ts, text: "$194" }, previous_message: { text: "$149" } },
      { subtype: "message_changed", message: { ts: ticket.ts, subtype: "tombstone" } },
      { subtype: "message_deleted", deleted_ts: reply.ts },
    ]);
    expect(slack.messages(channel).map(renderMessage)).toEqual(["This message was deleted."]);
  });

  test("the bot hears its own posts and updates", async (context) => {
    const { app } = await start(mode, context);
    const echo = new Promise((resolve) => app.message(async ({ message }) => resolve(message)));

    const { ts = "" } = await app.client.chat.postMessage({ channel, text: "Looking" });
    await app.client.chat.update({ channel, ts, text: "Done" });

    expect(await echo).toMatchObject({ subtype: "message_changed", message: { bot_id: "B0BOT", text: "Done" } });
    expect(app.events).toContainEqual(expect.objectContaining({ ts, bot_id: "B0BOT", text: "Looking" }));
  });

  test("raw events arrive as they are, and can be answered and drawn", async (context) => {
    const { slack, app } = await start(mode, context);
    const folder = new URL("../slack/events/", import.meta.url);
    const files = readdirSync(folder).sort();
    const events = files.map((file) => JSON.parse(readFileSync(new URL(file, folder), "utf8")).event);

    for (const event of events) expect(await slack.deliver(event, { event_id: "Ev1" })).toEqual({ acked: true });

    expect(app.events).toEqual(events);
    expect(app.heard[0]?.body.event_id).toBe("Ev1");
    await app.client.chat.postMessage({ channel, thread_ts: events[0].ts, text: "On it" });
    const thread = slack.thread(channel, events[0].ts).map(renderMessage);
    expect([thread[0], thread.at(-1)]).toEqual([expect.stringContaining("$194.00"), "On it"]);
    expect(() => slack.messages(channel).map(renderMessage)).not.toThrow();
  });

  test("sharing a channel shows in envelopes, announced or not", async (context) => {
    const { slack, app } = await start(mode, context);

    await slack.share(channel, { announce: false });
    await slack.post({ text: "Hello from outside" });
    await slack.unshare(channel);
    await slack.share(channel);

    expect(app.heard.map(({ body }) => [body.event.type, body.is_ext_shared_channel])).toEqual([
      ["message", true],
      ["channel_unshared", false],
      ["channel_shared", true],
    ]);
  });
});
