import { expect, test, vi } from "vitest";
import { createLog } from "../../src/common/log.ts";
import { connectSlack } from "../../src/slack/app.ts";
import { NO_APPROVERS } from "../../src/slack/approvers.ts";
import { catchUp } from "../../src/slack/catch-up.ts";
import { CHANNEL, startBot } from "../support/bot.ts";
import { hoursPass } from "../support/clock.ts";
import { useDatabase } from "../support/database.ts";
import { startSlack } from "../support/slack.ts";

const db = useDatabase();
const LIMIT = "What is the API rate limit?";

test("history is asked for in whole seconds, and an old message that comes back anyway is left alone", async () => {
  const slack = await connectSlack(await startSlack(), NO_APPROVERS, createLog("silent"));
  const messages = [{ ts: "2001.000000" }, { ts: "1000.000000", reply_count: 1, edited: { ts: "2001.000000" } }];
  const history = vi.spyOn(slack.client.conversations, "history").mockResolvedValue({ ok: true, messages });
  const [since, store] = [new Date(2_000_500), vi.fn(async (_: unknown) => {})];

  await catchUp(slack, [CHANNEL], { since, changedSince: since, open: [], settled: [] }, store);

  expect(history.mock.calls).toMatchObject([[{ oldest: "2000" }]]);
  expect(store.mock.calls).toMatchObject([[{ event: { ts: "2001.000000" } }]]);
});

test("a missed reply to a ticket that was answered days ago is found, and quiet threads are not read", async () => {
  const first = await startBot(db());
  const { slack } = first;
  const [answered, quiet] = [await first.ticket(LIMIT), await first.ticket(LIMIT)];
  await first.stop();
  hoursPass(72);
  await (await startBot(db(), { slack })).stop();
  await slack.post({ threadTs: answered.ts, text: "I'll take it" });
  const before = slack.calls.length;

  const bot = await startBot(db(), { slack });

  expect((await bot.settled(answered.ts)).status).toBe("resolved");
  expect(slack.calls.slice(before).filter(({ args }) => args.ts === quiet.ts)).toEqual([]);
});
