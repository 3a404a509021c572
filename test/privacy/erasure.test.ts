import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { Schedule, weekAt } from "../../src/compare/weeks.ts";
import { ActionPending } from "../../src/connectors/handlers.ts";
import { listArticles } from "../../src/store/articles.ts";
import { auditPage } from "../../src/store/audit.ts";
import { eraseTicket, ticketsNamed, ticketsOfCustomer } from "../../src/store/erasure.ts";
import { loadTicket, openTicket } from "../../src/store/journal.ts";
import { reserveCall } from "../../src/store/reservations.ts";
import { events, sampleLedger } from "../../src/store/schema.ts";
import { statusOf } from "../../src/ticket/state.ts";
import { buildWeeklyReport } from "../../src/work/weekly-report.ts";
import { spyOnWrites } from "../support/billing.ts";
import { ACME, APPROVERS, type BotOptions, CHANNEL, DPA, startBot } from "../support/bot.ts";
import { hoursPass } from "../support/clock.ts";
import { useDatabase } from "../support/database.ts";
import { BILLING_TASK, cast, findsDuplicate, findsFilter, gate, held, plans, TECH_TASK } from "../support/model.ts";
import { emptyRedis } from "../support/redis.ts";
import { tracesOf } from "../support/traces.ts";
import { opening } from "../ticket/story.ts";

const db = useDatabase();
/** The marker, the customer's email, and a fact from their records. */
const WORDS = /quokka|acme\.example|Duplicate charge/i;
const SETTINGS = `${APPROVERS}\nslack: { escalations: C0ESCALATE }`;

async function watchedBot(options: BotOptions = {}) {
  const { redis, url } = await emptyRedis();
  const bot = await startBot(db(), { settings: SETTINGS, redisUrl: url, ...options });
  return { ...bot, url, traces: () => tracesOf(WORDS, { db: db(), redis, slack: bot.slack }) };
}

const stored = async (id: number) => (await loadTicket(db(), id)) ?? expect.unreachable();
const positions = async () =>
  (await db().select().from(events).where(eq(events.ticketId, 1)).orderBy(events.position)).map((row) => row.position);

test("an erased ticket leaves no word anywhere, and the audit, the cost and the report are as they were", async () => {
  const bot = await watchedBot({ settings: `${SETTINGS}\nshadow: { percent: 100 }` });
  const { ts } = await bot.ticket(`Quokka: ${ACME}`);
  await expect.poll(async () => statusOf(await stored(-1))).not.toBe("working");
  const before = await bot.decide("approve", { ts, user: "U0LEAD" });
  await bot.decide("wrong", { ts }, { reason: "Quokka disagrees" });
  const week = weekAt(Schedule.parse({}), new Date());
  const [report, audit, last] = [
    await buildWeeklyReport(db(), week),
    await auditPage(db(), 0),
    (await positions()).length,
  ];
  expect(await bot.traces()).toEqual(["checkpoints", "events", "redis", "slack"]);

  await eraseTicket(db(), 1);
  await eraseTicket(db(), 1);
  const after = await bot.reply(ts, "Quokka wrote in again");

  await expect.poll(bot.traces).toEqual([]);
  expect(after.thread).toEqual(Array(3).fill("BL-1 was erased."));
  const { status, usage, usageByPurpose, actions, specialists } = before;
  expect(after).toMatchObject({ text: "[erased]", status, usage, usageByPurpose, actions, specialists });
  expect(await buildWeeklyReport(db(), week)).toEqual({ ...report, wrongReasons: [] });
  expect((await auditPage(db(), 0)).rows).toEqual([...audit.rows, expect.objectContaining({ event: "erased" })]);
  expect(await positions()).toEqual(after.events.map((_, index) => last + 1 + index));
  expect((await stored(1)).position).toBe((await positions()).at(-1));
  expect(bot.logs.join()).not.toMatch(WORDS);
});

test("erasing in mid-run stops the run, and no late write brings a word back", async () => {
  const tech = held(findsFilter);
  const triage = plans({ billing: `Quokka. ${BILLING_TASK}`, tech: `Quokka. ${TECH_TASK}` });
  const bot = await watchedBot({ model: cast({ triage, billing: findsDuplicate, tech: tech.turn }) });
  const { ts } = await bot.slack.post({ text: `Quokka: ${ACME}` });
  await tech.started;
  await expect.poll(bot.traces).toContain("redis");
  const stale = await stored(1);

  await eraseTicket(db(), 1);
  tech.release();
  await expect.poll(bot.traces).toEqual([]);
  await bot.services.blackboard.write(1, stale);

  expect(await bot.settled(ts)).toMatchObject({ status: "cancelled", card: "BL-1 was erased." });
  await bot.stop();
  expect(await bot.traces()).toEqual([]);
});

test("a remedy that has begun is finished once, and a result that is unknown still goes to a person", async () => {
  const bot = await watchedBot();
  const { ts } = await bot.ticket(`Quokka: ${ACME}`);
  const { perform, real } = spyOnWrites((await bot.services.team()).connectors.billing);
  const [reached, released] = [gate(), gate()];
  perform
    .mockImplementationOnce((...call) => {
      reached.open();
      return released.passed.then(() => real(...call));
    })
    .mockRejectedValueOnce(new ActionPending("it is pending"));
  await (await bot.form("approve", { ts, user: "U0LEAD" })).submit();
  await reached.passed;

  await eraseTicket(db(), 1);
  // The ticket is still at work, so only the checkpoint's own fence can refuse this.
  const late = { ticketId: 1, runId: "run-2", attempt: 2, agent: "billing", engine: "rules", model: "rules" } as const;
  const saving = reserveCall(db(), { ...late, microUsd: 0, priced: true }, await stored(1), { said: "Quokka" });
  expect(await saving).toEqual({ refused: "withdrawn" });
  released.open();

  expect(await bot.settled(ts)).toMatchObject({
    escalation: { cause: "action_unknown" },
    actions: [{ status: "succeeded" }, { status: "unknown" }],
  });
  expect(await db().select().from(sampleLedger)).toMatchObject([{ action: { type: "refund" } }]);
  const resolved = await bot.decide("resolve", { ts }, { resolution: "Cancelled it for Quokka" });
  expect(new Set(resolved.thread)).toEqual(new Set(["BL-1 was erased."]));
  await expect.poll(bot.traces).toEqual([]);
});

test("retention erases old tickets, even in a channel since shared, and a saved article keeps only its answer", async () => {
  const bot = await watchedBot();
  const { ts } = await bot.ticket(`Quokka asks: ${DPA}`);
  await bot.decide("resolve", { ts, user: "U0LEAD" }, { resolution: "See Legal.", specialist: "1", title: "DPA" });
  const waiting = await bot.ticket(`Quokka: ${ACME}`);
  hoursPass(0.9);
  await bot.ticket("What is the API rate limit?");
  expect(await bot.traces()).toContain("learned_articles");
  await bot.services.team();
  await bot.stop();
  await bot.slack.remove(CHANNEL, waiting.cardTs);
  await bot.slack.share(CHANNEL, { announce: false });

  const again = await startBot(db(), { settings: "retentionDays: 0.02", slack: bot.slack, redisUrl: bot.url });

  await expect.poll(bot.traces).toEqual([]);
  expect(await again.settled(waiting.ts)).toMatchObject({ thread: ["BL-2 was erased."], status: "cancelled" });
  expect((await again.tickets()).map(({ erasedAt }) => erasedAt !== null)).toEqual([false, true, true]);
  expect(await listArticles(db())).toMatchObject([{ title: "DPA", question: "" }]);
});

test("a customer's tickets are those that name them whole", async () => {
  const texts = ["From:\nAnn@Acme.example.", "joann@acme.example", "ann@acme.example.org", "cus_1 again", "cus_12"];
  for (const text of texts) await openTicket(db(), "ask", opening({ text }));

  expect(await ticketsOfCustomer(db(), ["ann@acme.example", "cus_1"])).toEqual([1, 4]);
  expect(await ticketsOfCustomer(db(), ["again"])).toEqual([]);
});

test("a file's id names every run of that ticket", async () => {
  for (const name of ["t-1", null, "t-1"]) await openTicket(db(), "ask", opening({ name }));

  const found = await Promise.all(["t-1", "bl-2", "BL-9"].map((id) => ticketsNamed(db(), id)));

  expect(found).toEqual([[1, 3], [2], []]);
});
