import { describe, expect, test } from "vitest";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { ACME, CHANNEL, DPA, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import type { MessagesRequest } from "../support/messages-api/server.ts";
import { cast, findsFilter, gate, plans, reports, TECH_TASK } from "../support/model.ts";

const db = useDatabase();
const triage = plans({ tech: TECH_TASK });
const FILTER = ["the status filter is the usual cause"];

type Bot = Awaited<ReturnType<typeof startBot>>;
const writes = ({ slack }: Bot) => slack.calls.filter(({ method }) => method.startsWith("chat."));

/** A bot whose specialist is at work, with its card up, until `finish` is called. */
async function botAtWork() {
  const model = gate();
  const tech = (request: MessagesRequest) => model.passed.then(() => findsFilter(request));
  const bot = await startBot(db(), { model: cast({ triage, tech }) });
  const { ts } = await bot.slack.post({ text: ACME });
  const looking = await bot.slack.until(() =>
    bot.slack.thread(CHANNEL, ts).find(({ text }) => text?.endsWith("with tech")),
  );
  return { bot, ts, looking, finish: model.open };
}

test("one card goes from looking to the answer, in place", async () => {
  const { bot, ts, looking, finish } = await botAtWork();
  expect(renderMessage(looking)).toContain("Looking into this with tech");

  finish();

  const { replies, card } = await bot.settled(ts);
  expect(replies).toMatchObject([{ ts: looking.ts }]);
  expect(card).toMatch(/Answered[\s\S]+\(kb-101\)[\s\S]+Draft reply[\s\S]+Cost: \$/);
});

test("mentions and links in a ticket, or repeated by a model, stay text", async () => {
  const hostile = "<!channel> <@U0LEAD> @here <https://evil.example|Your invoice> & co";
  const tech = reports(FILTER, { recommendation: hostile, reply: hostile });
  const bot = await startBot(db(), { model: cast({ triage, tech }) });

  const { card } = await bot.ticket(`${ACME} ${hostile}`);

  expect(card).toContain(hostile);
  expect(bot.slack.pings).toEqual([]);
});

test("a very long finding still posts, with its source, and says where the rest is", async () => {
  const long = "Tom & <Jerry> 🙂 said so.\n".repeat(2_000);
  const tech = reports(FILTER, { recommendation: long, reply: long });
  const bot = await startBot(db(), { model: cast({ triage, tech }) });

  const ticket = await bot.ticket(ACME);

  expect(writes(bot).filter(({ ok }) => !ok)).toEqual([]);
  expect(ticket.card).toContain("(kb-101)");
  expect(ticket.card).toContain("backline show BL-1");
  expect(ticket.answer).toContain(long);
});

test("a draft longer than one block arrives whole", async () => {
  const reply = Array.from({ length: 8 }, (_, n) => `Step ${n}. ${"Do the next thing. ".repeat(25)}Done.`).join("\n");
  const bot = await startBot(db(), { model: cast({ triage, tech: reports(FILTER, { reply }) }) });

  const { card } = await bot.ticket(ACME);

  for (const line of reply.split("\n")) expect(card).toContain(line);
});

describe("when Slack misbehaves", () => {
  test.for([
    { name: "drops the connection after accepting the post", failure: { dropAfterAccepting: true } },
    { name: "answers 500", failure: { status: 500 } },
    { name: "rate limits", failure: { status: 429, retryAfter: 1 } },
  ] as const)("and $name, the thread still gets exactly one card", async ({ failure }) => {
    const bot = await startBot(db());
    bot.slack.failNext("chat.postMessage", failure);

    const { replies, card } = await bot.ticket(DPA);

    expect(replies).toHaveLength(1);
    expect(card).toContain("Needs a person");
  });

  test("and refuses the blocks, a plain card takes their place", async () => {
    const { bot, ts, finish } = await botAtWork();
    bot.slack.failNext("chat.update", { error: "invalid_blocks" });

    finish();

    expect((await bot.settled(ts)).card).toMatch(/Answered[\s\S]+backline show BL-1/);
  });

  test("and the channel is archived, the card is given up", async () => {
    const { bot, ts, finish } = await botAtWork();
    bot.slack.addChannel({ id: CHANNEL, archived: true });

    finish();

    expect((await bot.settled(ts)).events.at(-1)).toMatchObject({
      type: "PostWithheld",
      reason: "Slack answered is_inactive.",
    });
  });
});

describe("a channel shared with another organisation", () => {
  test("opens no ticket", async () => {
    const bot = await startBot(db());
    await bot.slack.share(CHANNEL);

    await bot.slack.post({ text: ACME });

    expect(await bot.tickets()).toEqual([]);
  });

  test.for([{ extShared: true }, { pendingExtShared: true }])("gets no post when only %o says so", async (state) => {
    const bot = await startBot(db());
    bot.slack.addChannel({ id: "C0PARTNER", ...state });
    const message = { type: "message", channel: "C0PARTNER", user: "U0AGENT", ts: "1.000001", text: ACME };

    await bot.slack.deliver(message, { is_ext_shared_channel: false });

    await bot.settled(message.ts, message.channel);
    expect(writes(bot)).toEqual([]);
  });

  test.for(["an event", "an envelope"])("gets no update once %s tells of the sharing", async (news) => {
    const { bot, ts, finish } = await botAtWork();

    await bot.slack.share(CHANNEL, { announce: news === "an event" });
    if (news === "an envelope") await bot.slack.post({ text: "Welcome, partners" });
    finish();

    const ticket = await bot.settled(ts);
    expect(ticket.status).toBe("answered");
    expect(ticket.card).toContain("Looking into this");
  });

  test("is assumed for as long as Slack cannot say", async () => {
    const bot = await startBot(db());
    bot.slack.failNext("conversations.info", { error: "missing_scope" });

    await bot.ticket(DPA);

    const order = bot.slack.calls
      .filter(({ method }) => /info|chat/.test(method))
      .map(({ method, ok }) => [method, ok]);
    expect(order.slice(order.findIndex(([, ok]) => !ok)).slice(0, 3)).toEqual([
      ["conversations.info", false],
      ["conversations.info", true],
      ["chat.postMessage", true],
    ]);
    expect(bot.logs.join("")).toContain("reinstall the app");
  });
});
