import { expect, onTestFinished, test, vi } from "vitest";
import { createBus } from "../../queues/bus.ts";
import { createPacing } from "../../queues/pacing.ts";
import { tickets, weeklyReports } from "../../src/store/schema.ts";
import { CHANNEL, startBot } from "../support/bot.ts";
import { hoursPass } from "../support/clock.ts";
import { useDatabase } from "../support/database.ts";
import { emptyRedis } from "../support/redis.ts";

const db = useDatabase();
const LIMIT = "What is the API rate limit?";
const settings = "slack: { reports: C0REPORTS }";
/** As far as the embedded database lets the clock be moved. */
const AHEAD_HOURS = 20 * 24;
const SIXTY_DAYS_MS = 60 * 86_400_000;

test("after a run with the clock ahead, missed posts are caught up and the next report is posted", async () => {
  const first = await startBot(db(), { settings });
  const { slack } = first;
  await first.stop();
  const missed = await slack.post({ text: LIMIT });
  hoursPass(AHEAD_HOURS);
  const ahead = await startBot(db(), { settings, slack });
  // A report is a post and a reply.
  await expect.poll(() => slack.messages("C0REPORTS")).toHaveLength(2);
  await ahead.stop();
  vi.useRealTimers();

  const bot = await startBot(db(), { settings, slack });

  expect((await bot.settled(missed.ts)).status).toBe("answered");
  expect(await db().select().from(weeklyReports)).toHaveLength(1);
  await bot.stop();
  hoursPass(7 * 24);
  await startBot(db(), { settings, slack });
  await expect.poll(() => slack.messages("C0REPORTS")).toHaveLength(4);
});

test("work that a sweeper with its clock ahead put off is done", async () => {
  const first = await startBot(db());
  await first.services.bus.close(0);
  const { ts } = await first.slack.post({ text: LIMIT });
  await first.stop();
  await db()
    .update(tickets)
    .set({ dueAt: new Date(Date.now() + SIXTY_DAYS_MS) });

  const { slack } = await startBot(db(), { slack: first.slack });

  await expect.poll(() => slack.thread(CHANNEL, ts)).toHaveLength(2);
});

test("a job that failed while the clock was ahead is tried again", async () => {
  const redis = (await emptyRedis()).redis.duplicate({ maxRetriesPerRequest: null });
  const bus = createBus({ redis, prefix: "test", backoff: { firstMs: 60_000, longestMs: 60_000 }, onError() {} });
  onTestFinished(() => bus.close(0).finally(() => redis.disconnect()));
  const handler = vi.fn(async () => {}).mockRejectedValueOnce(new Error("Slack is away."));
  hoursPass(AHEAD_HOURS);
  bus.handle({ type: "delivery" }, handler, 1);
  await bus.send({ type: "delivery", ticketId: 1 });
  await expect.poll(() => redis.zcard("test:posts:delayed")).toBe(1);
  vi.useRealTimers();

  await bus.repairClock(600_000);

  await expect.poll(() => handler.mock.calls).toHaveLength(2);
});

test("what Redis dated while its clock was ahead holds nobody back", async () => {
  const { redis } = await emptyRedis();
  const pacing = createPacing(redis, "test");
  await Promise.all([pacing.hold("claude", 60_000), pacing.isFirst("notice", 60_000)]);
  await redis.set("test:rate:posts", Date.now() + SIXTY_DAYS_MS);
  for (const key of await redis.keys("*")) await redis.pexpire(key, SIXTY_DAYS_MS);

  expect(await pacing.heldFor("claude")).toBe(0);
  expect(await pacing.isFirst("notice", 60_000)).toBe(true);
  expect(await pacing.take("posts", { everyMs: 1_000, burst: 10 }, 0)).toBe(0);
});
