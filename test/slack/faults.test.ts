import { expect, test, vi } from "vitest";
import { DAY_MS } from "../../src/common/dates.ts";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { loadJournals } from "../../src/store/journal.ts";
import { ACME, APPROVERS, CHANNEL, startBot } from "../support/bot.ts";
import { hoursPass, setClock } from "../support/clock.ts";
import { useDatabase } from "../support/database.ts";
import { cast, held, plans } from "../support/model.ts";

const db = useDatabase();
const LIMIT = "What is the API rate limit?";
const LINE = `slack-replies-${CHANNEL}`;

type Bot = Awaited<ReturnType<typeof startBot>>;
const own = ({ slack }: Bot, channel = CHANNEL) => slack.messages(channel).filter(({ bot_id }) => bot_id);
const tries = ({ slack }: Bot) => slack.calls.filter(({ ok, args }) => !ok && args.channel === CHANNEL).length;
const finished = async (bot: Bot, count: number) =>
  expect.poll(async () => (await bot.tickets()).filter(({ status }) => status !== "working")).toHaveLength(count);

async function post({ slack }: Bot, texts: string[]) {
  const threads: string[] = [];
  for (const text of texts) threads.push((await slack.post({ text })).ts);
  return threads;
}

test("once Backline is let back in, cards and buttons catch up in order, each posted once and finished", async () => {
  const bot = await startBot(db(), { settings: `${APPROVERS}\nslack: { reports: C0REPORTS }` });
  bot.slack.addChannel({ id: CHANNEL, member: false });
  // These were on their way when Backline was removed.
  const threads = [1, 2, 3, 4].map((n) => `${Math.floor(Date.now() / 1_000)}.00000${n}`);
  for (const [n, ts] of threads.entries())
    await bot.slack.deliver({ type: "message", channel: CHANNEL, user: "U0AGENT", ts, text: n ? LIMIT : ACME });
  await finished(bot, 4);
  await expect.poll(() => bot.services.lines.leave(LINE, 0)).toBe(4);

  bot.slack.addChannel({ id: CHANNEL });

  for (const ts of threads) await bot.settled(ts);
  expect(own(bot).map(({ thread_ts }) => threads.indexOf(thread_ts ?? ""))).toEqual([0, 0, 1, 2, 3]);
  expect(JSON.stringify(own(bot)[1])).toContain('"action_id":"approve"');
  expect(bot.slack.calls.filter(({ method }) => method === "chat.update")).toEqual([]);
  expect(own(bot, "C0REPORTS").map(renderMessage)).toEqual([expect.stringContaining("Invite Backline")]);
});

test("hours into a missing scope, one message tries for the whole channel, and after days it is given up", async () => {
  const bot = await startBot(db());
  bot.slack.failUntilMended("chat.postMessage", "missing_scope");
  const [first = ""] = await post(bot, [LIMIT]);
  await expect.poll(() => bot.services.faults.find(LINE)).toBeDefined();
  hoursPass(3);
  await expect.poll(async () => (await bot.services.faults.find(LINE))?.waitMs).toBeGreaterThan(800_000);
  const before = tries(bot);

  await post(bot, [LIMIT, LIMIT, LIMIT]);
  await finished(bot, 4);
  await expect.poll(() => bot.services.lines.leave(LINE, 0)).toBe(4);

  expect(tries(bot)).toBe(before);
  const later = [...(await loadJournals(db(), [2, 3, 4])).values()].flat();
  expect(later.filter(({ type }) => type.startsWith("Post"))).toEqual([]);
  expect(bot.logs.filter((line) => line.includes("are waiting"))).toHaveLength(1);

  hoursPass(6 * 24);
  // A worker that is asleep does not see the clock jump until a job wakes it.
  await post(bot, [LIMIT]);
  expect((await bot.settled(first)).events.at(-1)).toMatchObject({ reason: expect.stringContaining("given up") });
});

test("a code that Backline does not know holds that message, and no other", async () => {
  const bot = await startBot(db(), { timings: { backoff: { firstMs: 60_000, longestMs: 60_000 } } });
  bot.slack.failNext("chat.postMessage", { error: "a_code_from_the_future" });
  await post(bot, [LIMIT]);
  await expect.poll(() => bot.services.faults.find("slack-message-1-card")).toBeDefined();

  expect((await bot.ticket(LIMIT)).card).toContain("Draft reply");
  expect(own(bot)).toHaveLength(1);
});

test("a card that cannot take the new blocks is posted anew", async () => {
  const bot = await startBot(db());
  const { ts } = await bot.ticket(LIMIT);
  bot.slack.failUntilMended("chat.update", "block_mismatch");

  await bot.services.tickets.submit(1, { type: "TakeOver", by: "U0AGENT" });

  expect((await bot.settled(ts)).thread.at(-1)).toContain("Taken over");
});

test("a post left in doubt while the clock was ahead does not wait for that date", async () => {
  const bot = await startBot(db());
  const { ts, cardTs, events } = await bot.ticket(LIMIT);
  const attempt = events.filter(({ type }) => type === "PostStarted").length + 1;
  const event = { type: "PostStarted", post: "card", attempt, replaces: cardTs, update: true } as const;
  setClock(Date.now() + 20 * DAY_MS);
  await bot.services.tickets.submit(1, { type: "RecordDelivery", event });
  vi.useRealTimers();

  await bot.services.tickets.submit(1, { type: "TakeOver", by: "U0AGENT" });

  expect((await bot.settled(ts)).card).toContain("Taken over");
});

test("slow work gets its card even when progress has no turns to spare", async () => {
  const bot = await startBot(db(), {
    model: cast({ triage: held(plans({})).turn }),
    settings: "slack: { postsPerSecond: 0.00001 }",
  });

  await post(bot, Array(7).fill("A slow one"));

  await expect.poll(() => own(bot)).toHaveLength(7);
});
