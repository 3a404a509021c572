import { expect, test } from "vitest";
import { digestOf } from "../../src/compare/digest/digest.ts";
import { shadowFor } from "../../src/compare/shadow.ts";
import { Schedule, weekAt } from "../../src/compare/weeks.ts";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { connectSlack } from "../../src/slack/app.ts";
import { NO_APPROVERS } from "../../src/slack/approvers.ts";
import { postReport } from "../../src/slack/post-report.ts";
import { sampleLedger, tickets, weeklyReports } from "../../src/store/schema.ts";
import { ask } from "../../src/work/ask.ts";
import { weeklyReportJob } from "../../src/work/jobs/weekly-report.ts";
import { buildWeeklyReport } from "../../src/work/weekly-report.ts";
import { ACME, APPROVERS, DPA, startBot } from "../support/bot.ts";
import { hoursPass, setClock } from "../support/clock.ts";
import { useDatabase } from "../support/database.ts";
import { cast, findsFilter, gate, plans, TECH_TASK } from "../support/model.ts";
import { inSlack, opening } from "../ticket/story.ts";

const db = useDatabase();
const EVERY_TICKET = "shadow: { percent: 100 }";
const BERLIN = "slack: { reports: C0REPORTS }\nreport: { day: monday, time: '09:00', zone: Europe/Berlin }";
const LIMIT = "What is the API rate limit?";

type Bot = Awaited<ReturnType<typeof startBot>>;
const posted = ({ slack }: Bot, channel = "C0REPORTS") =>
  slack
    .messages(channel)
    .filter(({ bot_id, thread_ts, ts }) => bot_id && (thread_ts ?? ts) === ts)
    .map(renderMessage);
const inThreads = ({ slack }: Bot) =>
  slack
    .messages("C0REPORTS")
    .filter(({ thread_ts, ts }) => (thread_ts ?? ts) !== ts)
    .map(renderMessage);
const thisWeek = () => buildWeeklyReport(db(), weekAt(Schedule.parse({}), new Date()));
const allDone = () =>
  expect.poll(async () => (await db().select().from(tickets)).map(({ status }) => status)).not.toContain("working");
const reportsDone = (count: number) =>
  expect.poll(async () => (await db().select().from(weeklyReports)).filter(({ done }) => done)).toHaveLength(count + 1);

test("about a fifth of tickets are sampled, the same ones each time, and never one from ask", () => {
  const sampled = () =>
    Array.from(
      { length: 1_000 },
      (_, n) => shadowFor(opening(inSlack({ channel: "C1", ts: `${n}.0` })), { percent: 20, dayUsd: 1 }) !== undefined,
    );

  expect(sampled().filter(Boolean).length / 1_000).toBeCloseTo(0.2, 1);
  expect(sampled()).toEqual(sampled());
  expect(shadowFor(opening(), { percent: 100, dayUsd: 1 })).toBeUndefined();
});

test("under the shipped settings, a ticket in the sample has a shadow and one outside it has none", async () => {
  const bot = await startBot(db());

  await bot.slack.post({ text: LIMIT });
  await bot.slack.postSampled({ text: LIMIT });

  expect((await db().select().from(tickets)).flatMap(({ shadowOf }) => shadowOf ?? [])).toEqual([2]);
});

test("shadows post nothing and act on nothing, and the report tells the week's story without tickets from ask", async () => {
  const bot = await startBot(db(), { settings: `${APPROVERS}\n${EVERY_TICKET}` });
  const [refund, limit] = [await bot.ticket(ACME), await bot.ticket(LIMIT), await bot.ticket(`${DPA} <!channel>`)];
  await ask({ name: null, text: LIMIT, engine: "rules" }, bot.services, new AbortController().signal);
  await allDone();
  await bot.decide("approve", { ts: refund.ts, user: "U0LEAD" });
  await bot.press("helped", { ts: limit.ts, wait: false });

  await bot.slack.command({ command: "/backline", text: "report", wait: true });

  expect(await thisWeek()).toMatchObject({
    tickets: 3,
    unaided: 1,
    escalations: { approval: 1, nobody: 1 },
    comparison: { all: { n: 3 }, oneDomain: { n: 1 }, twoDomain: { n: 1 }, estimated: true },
    secondSpecialist: { tickets: 1, addedFact: 1 },
    shadowSpend: { calls: 4 },
  });
  const shown = renderMessage(bot.slack.ephemerals.at(-1) ?? {});
  for (const words of ["Provisional", "1 helped", "for an approval", "$49.00 refunded", DPA])
    expect(shown).toContain(words);
  await bot.slack.command({ command: "/backline", text: "report details", wait: true });
  expect(renderMessage(bot.slack.ephemerals.at(-1) ?? {})).toMatch(/marked helpful.+An estimated.+by week/s);
  expect(await db().select().from(sampleLedger)).toHaveLength(2);
  expect(bot.slack.calls.filter(({ method }) => method === "chat.postMessage")).toHaveLength(5);
  expect(await bot.tickets()).toHaveLength(4);
  expect(bot.slack.pings.map(({ target }) => target)).not.toContain("channel");
});

test("a shadow that meets its own cap costs the live ticket nothing, and its pair is dropped and counted", async () => {
  const model = cast({ triage: plans({ tech: TECH_TASK }), tech: findsFilter });
  const bot = await startBot(db(), { model, settings: "shadow: { percent: 100, dayUsd: 0.01 }" });

  expect((await bot.ticket(ACME)).status).toBe("answered");

  await allDone();
  expect((await thisWeek()).comparison).toMatchObject({ all: { n: 0 }, dropped: { capped: 1 } });
});

test("two workers at the scheduled minute post one report, and a restart posts no other", async () => {
  const { to: due } = weekAt(Schedule.parse({ zone: "Europe/Berlin" }), new Date());
  setClock(Date.parse(due) - 1_500);
  const first = await startBot(db(), { settings: BERLIN });
  const second = await startBot(db(), { settings: BERLIN, slack: first.slack });

  await reportsDone(1);
  await Promise.all([first.stop(), second.stop()]);
  await (await startBot(db(), { settings: BERLIN, slack: first.slack })).ticket(LIMIT);

  expect(posted(first)).toEqual([expect.stringContaining("Too few tickets to tell")]);
  expect(Number(first.slack.messages("C0REPORTS")[0]?.ts) * 1_000).toBeGreaterThanOrEqual(Date.parse(due));
});

/** A bot that answered one ticket, run both ways, and was then down for this many weeks. */
async function downFor(weeks: number) {
  const { slack, ticket, stop } = await startBot(db(), { settings: EVERY_TICKET });
  await ticket(LIMIT);
  await allDone();
  await stop();
  hoursPass(weeks * 7 * 24);
  return slack;
}

test("reports that fell due while the bot was down come late, in the busiest channel, once even if a post gets no answer", async () => {
  const slack = await downFor(3);
  slack.failNext("chat.postMessage", { dropAfterAccepting: true });

  const bot = await startBot(db(), { slack });

  await reportsDone(3);
  expect(posted(bot, "C0SUPPORT")).toEqual([
    expect.stringContaining("1 ticket (last week 0), 1 answered"),
    expect.stringContaining("No tickets"),
  ]);
  expect(JSON.stringify(slack.messages("C0SUPPORT"))).toContain("data_visualization");
});

test("a report that is taken up again after a crash has one post and one reply, a chart as text and a working button", async () => {
  const bot = await startBot(db(), { settings: `${APPROVERS}\n${EVERY_TICKET}` });
  await bot.ticket(DPA);
  await allDone();
  const [slack, digest] = [await connectSlack(bot.slack, NO_APPROVERS, bot.services.log), digestOf(await thisWeek())];
  const dispatch = { name: "week", channel: "C0REPORTS", since: new Date(), takeTurn: async () => {} };
  let turns = 0;
  const refusingTheChart = async () => {
    if (++turns === 2) bot.slack.failNext("chat.postMessage", { error: "invalid_blocks" });
  };

  await postReport(slack, digest, { ...dispatch, state: { ts: null, started: false }, takeTurn: refusingTheChart });
  expect(inThreads(bot)).toEqual([expect.stringMatching(/• \d+ \w+: team [\d.]+, one agent [\d.]+/)]);
  await postReport(slack, digest, { ...dispatch, state: { ts: null, started: true } });

  expect([posted(bot).length, inThreads(bot).length]).toEqual([1, 1]);
  expect((await bot.form("save_article", { channel: "C0REPORTS", user: "U0LEAD" })).text).toContain(DPA);
});

test("a worker that stalls past its claim does not post what another has posted since", async () => {
  const bot = await startBot(db());
  await bot.stop();
  hoursPass(7 * 24);
  const slack = await connectSlack(bot.slack, NO_APPROVERS, bot.services.log);
  const reporting = { schedule: Schedule.parse({}), channel: "C0REPORTS" };
  const [reached, released] = [gate(), gate()];
  const isInternal = () => {
    reached.open();
    return released.passed.then(() => true);
  };
  const stalled = weeklyReportJob(reporting, bot.services, { ...slack, sharing: { ...slack.sharing, isInternal } });
  await reached.passed;

  hoursPass(1);
  await weeklyReportJob(reporting, bot.services, slack);
  released.open();

  await expect(stalled).rejects.toThrow("Another worker");
  expect(posted(bot)).toHaveLength(1);
});

test("moving the report to another day leaves no ticket out", async () => {
  const { from: monday } = weekAt(Schedule.parse({}), new Date());
  setClock(Date.parse(monday) + 86_400_000);
  const { slack, ticket, stop } = await startBot(db());
  await ticket(LIMIT);
  await stop();
  hoursPass(11 * 24);

  const bot = await startBot(db(), { slack, settings: "slack: { reports: C0REPORTS }\nreport: { day: friday }" });

  await reportsDone(1);
  expect(posted(bot)).toEqual([expect.stringContaining("1 ticket (last week 0), 1 answered")]);
});

test("on a desk that runs one agent, the team's shadows say what a second specialist adds", async () => {
  await (await startBot(db(), { settings: `mode: single\n${EVERY_TICKET}` })).ticket(ACME);
  await allDone();

  expect((await thisWeek()).secondSpecialist).toEqual({ tickets: 1, addedFact: 1 });
});
