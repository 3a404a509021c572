import { expect, test, vi } from "vitest";
import { loadSettings } from "../../src/desk/settings.ts";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { connectSlack } from "../../src/slack/app.ts";
import { NO_APPROVERS } from "../../src/slack/approvers.ts";
import { ticketInThread } from "../../src/store/ticket-index.ts";
import { deliveryJob } from "../../src/work/jobs/delivery.ts";
import { ACME, APPROVERS, CHANNEL, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { cast, gate, held, plans } from "../support/model.ts";

const db = useDatabase();
const LIMIT = "What is the API rate limit?";

/** A ticket whose messages are sent only when the test says so. */
async function sentByHand() {
  const { slack, services, dir } = await startBot(db());
  await services.bus.close(0);
  const { ts } = await slack.post({ text: LIMIT });
  const client = await connectSlack(slack, NO_APPROVERS, services.log);
  const { slack: rates } = await loadSettings(dir);
  return {
    slack,
    services,
    send: () => deliveryJob({ ticketId: 1 }, rates, services, client),
    edit: (text: string) => slack.edit(CHANNEL, ts, text),
    cards: () =>
      slack
        .thread(CHANNEL, ts)
        .filter(({ bot_id }) => bot_id)
        .map(renderMessage),
  };
}

test("of several senders that read the same state, one posts the card", async () => {
  const { send, cards } = await sentByHand();

  await Promise.allSettled([1, 2, 3].map(send));

  expect(cards()).toHaveLength(1);
});

test.each([
  ["answers", undefined],
  ["hangs up", { dropAfterAccepting: true }],
] as const)("a sender that wakes late does not put an old card over a newer one, when Slack %s", async (_, failure) => {
  const { slack, services, send, edit, cards } = await sentByHand();
  await send();
  await edit(`${LIMIT} They are on the Growth plan.`);
  const [frozen, woken] = [gate(), gate()];
  vi.spyOn(services.pacing, "heldFor").mockImplementationOnce(() => {
    frozen.open();
    return woken.passed.then(() => 0);
  });
  const late = send();
  await frozen.passed;
  await services.tickets.submit(1, { type: "TakeOver", by: "U0AGENT" });
  await send();
  if (failure) slack.failNext("chat.update", failure);

  woken.open();
  await Promise.allSettled([late]);

  expect(cards()).toEqual([expect.stringContaining("Taken over")]);
});

test("when posts are scarce, progress waits and answers go first", async () => {
  const slow = held(plans({}));
  const triage = (request: Parameters<typeof slow.turn>[0]) =>
    (JSON.stringify(request).includes("slow") ? slow.turn : plans({}))(request);
  const bot = await startBot(db(), {
    model: cast({ triage }),
    settings: "slack: { postsPerSecond: 0.001 }",
    timings: { rateSecondMs: 1_000 },
  });
  for (let n = 0; n < 7; n++) await bot.slack.post({ text: "A slow one" });
  const cards = () =>
    bot.slack
      .messages(CHANNEL)
      .filter(({ bot_id }) => bot_id)
      .map(renderMessage);
  await expect.poll(cards).toHaveLength(5);

  expect((await bot.ticket("A quick one")).card).toContain("Needs a person");

  expect(cards()).toHaveLength(6);
});

test("a 429 from Slack holds back other tickets' posts too", async () => {
  const bot = await startBot(db());
  bot.slack.failNext("chat.postMessage", { status: 429, retryAfter: 1 });
  const first = await bot.slack.post({ text: LIMIT });
  await expect.poll(() => bot.services.pacing.heldFor(`slack-post-${CHANNEL}`)).toBeGreaterThan(0);

  const { cardTs } = await bot.ticket(LIMIT);

  expect(Number(cardTs) - Number(first.ts)).toBeGreaterThanOrEqual(1);
});

test("what was posted while the bot was down is caught up, and nothing from before its first start", async () => {
  const earlier = await startBot(db(), { settings: APPROVERS });
  const { slack } = earlier;
  const waiting = await earlier.ticket(ACME);
  await earlier.stop();
  const missed = await slack.post({ text: LIMIT });
  await slack.post({ threadTs: waiting.ts, text: "I'll take it" });
  await slack.deliver({ type: "message", channel: CHANNEL, user: "U0AGENT", ts: "1000.000001", text: "From long ago" });

  const bot = await startBot(db(), { settings: APPROVERS, slack });

  await expect.poll(async () => (await bot.settled(waiting.ts)).status).toBe("resolved");
  expect(await ticketInThread(db(), { channel: CHANNEL, ts: missed.ts })).toBe(2);
  expect((await bot.settled(missed.ts)).status).toBe("answered");
  expect(await bot.tickets()).toHaveLength(2);
});

test("catching up goes on past a thread that has gone, and past a channel that fails", async () => {
  const settings = `slack: { channels: [C0ESCALATE, ${CHANNEL}] }`;
  const { slack, stop } = await startBot(db(), { settings });
  await stop();
  const first = await slack.post({ text: LIMIT });
  await slack.post({ threadTs: first.ts, text: "Any news on the limit?" });
  await slack.post({ text: LIMIT });
  slack.failNext("conversations.history", { error: "missing_scope" });
  slack.failNext("conversations.replies", { error: "thread_not_found" });

  expect(await (await startBot(db(), { slack, settings })).tickets()).toHaveLength(2);
});

test("catching up replays nothing from before a shortcut made its ticket, and does see a reply that was edited", async () => {
  const settings = `${APPROVERS}\nslack: { channels: [C0ESCALATE] }`;
  const { slack, stop, settled } = await startBot(db(), { settings });
  const { ts } = await slack.post({ text: ACME });
  await slack.post({ threadTs: ts, text: "I'll take it" });
  await slack.shortcut({ callbackId: "make_ticket", channel: CHANNEL, ts });
  const thanks = await slack.post({ threadTs: ts, text: "thanks" });
  await settled(ts);
  await stop();
  await slack.edit(CHANNEL, thanks.ts, "They are using Safari on macOS");

  await startBot(db(), { slack, settings });

  expect(await settled(ts)).toMatchObject({ status: "escalated", revision: 2 });
});
