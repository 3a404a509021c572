import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { searcherFor } from "../../src/agents/retrieval.ts";
import { otherMatters } from "../../src/agents/routing/faults.ts";
import { DAY_MS } from "../../src/common/dates.ts";
import { PACKAGE_DIR } from "../../src/common/package.ts";
import { digestOf } from "../../src/compare/digest/digest.ts";
import { Schedule, weekAt } from "../../src/compare/weeks.ts";
import { isIncidentOwed } from "../../src/incident/incident.ts";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { eraseTicket } from "../../src/store/erasure.ts";
import { incidentsChangedSince } from "../../src/store/incidents.ts";
import { incidents as incidentRows } from "../../src/store/schema.ts";
import { group } from "../../src/work/incidents.ts";
import { buildWeeklyReport } from "../../src/work/weekly-report.ts";
import { type BotOptions, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { testWithModel } from "../support/meaning.ts";
import { agentOf, cast, plans, reports, textOf } from "../support/model.ts";
import { emptyRedis } from "../support/redis.ts";
import { tracesOf } from "../support/traces.ts";

const db = useDatabase();

const ESCALATIONS = "C0ESCALATE";
const SETTINGS = `slack: { escalations: ${ESCALATIONS} }\nonCall: { users: [U0ONCALL] }`;
const DOWN = [
  "billing@acme.example: the dashboard is down, every page gives a 503 error",
  "owner@ember.example says the dashboard is down with a 503 error since ten minutes",
  "Dashboard down for all of us, 503 error on every page. dev@kestrel.example",
  "Is the dashboard down? We all get a 503 error. pat@quince.example",
  "zelda@xylo.example: 503 error, the dashboard is down for our whole team",
];
const LABELS = ["a", "b", "c", "d"].map(
  (name, index) =>
    `${name}@shop${index}.example: shipping labels stopped printing for everyone, label printing fails since ${index + 9}:00`,
);

async function desk(options: BotOptions = {}) {
  const bot = await startBot(db(), { settings: SETTINGS, ...options });
  const incidents = () => incidentsChangedSince(db(), new Date(0));
  const threads: string[] = [];
  /** Waits until the incidents and every ticket posted so far owe nothing. */
  async function calm() {
    await Promise.all(threads.map((ts) => bot.settled(ts)));
    await vi.waitUntil(async () => !(await incidents()).some(({ incident }) => isIncidentOwed(incident)), 20_000);
    return Promise.all(threads.map((ts) => bot.settled(ts)));
  }
  return {
    ...bot,
    calm,
    incidents,
    messages: () =>
      bot.slack
        .messages(ESCALATIONS)
        .map(renderMessage)
        .filter((text) => /^\S* ?\*?(Incident )?INC-\d/.test(text)),
    async post(...texts: string[]) {
      for (const text of texts) threads.push((await bot.slack.post({ text })).ts);
      return calm();
    },
    async fill(actionId: string, values: Record<string, string> = {}) {
      const form = await bot.form(actionId, { channel: ESCALATIONS, user: "U0LEAD" });
      expect(await form.submit(values)).toEqual({ acked: true });
      return calm();
    },
  };
}

test("an outage calls on-call once, corrects the earlier cards, and gives each ticket one reply and then another", async () => {
  const bot = await desk();
  const early = await bot.post(...DOWN.slice(0, 3));
  expect([early.map(({ incident }) => incident), bot.messages()]).toEqual([[null, null, null], []]);

  const tickets = await bot.post(...DOWN.slice(3));

  expect(tickets.map(({ incident, draft }) => [incident, draft])).toEqual(Array(5).fill(["INC-1", null]));
  for (const { card } of tickets) expect(card).toContain("Part of an incident");
  expect(bot.messages()).toEqual([expect.stringMatching(/5 tickets.*U0ONCALL.*BL-1.*Acme.*BL-5/s)]);
  expect(JSON.stringify(bot.slack.messages(ESCALATIONS).map(({ text }) => text)).match(/U0ONCALL/g)).toHaveLength(1);
  expect(
    tickets
      .slice(1)
      .map(({ card }) => card)
      .join(),
  ).not.toMatch(/acme/i);

  const replied = await bot.fill("incident_reply", { reply: "We are on it, <!channel>." });
  expect(replied.map(({ status, draft }) => [status, draft])).toEqual(
    Array(5).fill(["answered", "We are on it, <!channel>."]),
  );
  expect(JSON.stringify(replied.map(({ replies }) => replies))).not.toContain(
    '"mrkdwn","text":"We are on it, <!channel>',
  );

  const ended = await bot.fill("incident_end", { reply: "It is fixed." });
  expect(ended.map(({ draft }) => draft)).toEqual(Array(5).fill("It is fixed."));
  expect(bot.messages()).toEqual([expect.stringContaining("INC-1 is over")]);
  for (const { thread } of ended)
    expect(thread.slice(1)).toEqual([
      expect.stringMatching(/U0AGENT.*reply for INC-1 is ready/),
      expect.stringMatching(/U0AGENT.*INC-1 is over/),
    ]);
});

test("a ticket that needs a person for something else still offers the incident's reply", async () => {
  const bot = await desk();
  await bot.post(
    ...DOWN.slice(0, 3),
    `${DOWN[3]}. If this goes on I will file a chargeback and call my lawyer.`,
    `${DOWN[4]}. Separately, do you integrate with Xero?`,
    `ann@fir.example: the dashboard is down with a 503 error. When will it be fixed?`,
  );

  const tickets = (await bot.fill("incident_reply", { reply: "We are on it." })).slice(3);

  expect(tickets).toMatchObject([
    { escalation: { cause: "threat" }, partialDraft: "We are on it." },
    { status: "escalated", partialDraft: "We are on it." },
    { status: "answered", draft: "We are on it." },
  ]);
});

test("a customer who still has the fault after the end leaves the incident, and others can be put in a new one", async () => {
  const bot = await desk();
  const [first, second] = await bot.post(...DOWN.slice(0, 4));
  await bot.fill("incident_end", { reply: "It is fixed." });

  await bot.reply(first?.ts ?? "", "Customer wrote back: it is still down for them, still 503 on every page");
  await bot.reply(second?.ts ?? "", "Thanks, I've let them know");
  await bot.slack.command({ command: "/backline", text: "incident Logins fail again BL-3", user: "U0LEAD" });

  const tickets = await bot.calm();
  expect(tickets.map(({ incident }) => incident)).toEqual([null, "INC-1", "INC-2", "INC-1"]);
  expect(tickets.map(({ draft }) => draft === "It is fixed.")).toEqual([false, true, false, true]);
});

test("a second question in a ticket is still answered, and a popular question is no incident", async () => {
  const bot = await desk();
  const questions = ["a", "b", "c", "d", "e"].map((name) => `${name}@${name}.example: How do I download an invoice?`);
  expect((await bot.post(...questions)).map(({ incident }) => incident)).toEqual(Array(5).fill(null));

  await bot.post(...DOWN.slice(0, 4), `${DOWN[4]}. Also, how do I download an invoice?`);
  const last = (await bot.fill("incident_reply", { reply: "We are on it." })).at(-1);

  expect(last).toMatchObject({ incident: "INC-1", draft: expect.stringMatching(/^We are on it\.\n\n.*invoice/s) });
});

test("a ticket that is taken out, and each of a dismissed incident, gets its own investigation", async () => {
  const bot = await desk();
  const [first] = await bot.post(...DOWN.slice(0, 4));

  await bot.press("leave_incident", { ts: first?.ts });
  const tickets = await bot.calm();
  expect(tickets.map(({ incident }) => incident)).toEqual([null, "INC-1", "INC-1", "INC-1"]);
  expect(tickets[0]?.specialists).toEqual(["tech"]);

  await bot.fill("incident_dismiss");
  const after = await bot.post(...DOWN.slice(1).map((text) => text.replace("@", "2@")));
  expect(after.map(({ incident, specialists }) => [incident, specialists])).toEqual(Array(8).fill([null, ["tech"]]));
  expect(bot.messages()).toEqual([expect.stringContaining("INC-1 was dismissed")]);
});

test("a person declares an incident, which takes the tickets like it and those that are named", async () => {
  const bot = await desk({ settings: `${SETTINGS}\nincidents: false` });
  const declare = async (words: string) =>
    (await bot.slack.command({ command: "/backline", text: `incident ${words}`, user: "U0LEAD" })).text;
  await bot.post(...DOWN.slice(0, 4), "How do I download an invoice?");
  expect([await bot.incidents(), await declare("")]).toEqual([[], expect.stringContaining("Say what is broken")]);

  expect(await declare("The dashboard is down")).toContain("INC-1 is declared");
  expect((await bot.calm()).map(({ incident }) => incident)).toEqual([...Array(4).fill("INC-1"), null]);

  for (const [words, response] of [
    ["list", "Say what is broken"],
    ["the dashboard is down", "INC-1 is already open"],
    ["INC-1 BL-9", "There is no BL-9 that you can see."],
    ["INC-99 BL-5", "There is no INC-99."],
    ["inc1 bl-5", "Added to INC-1."],
  ])
    expect(await declare(words ?? "")).toContain(response);
  expect(await bot.incidents()).toHaveLength(1);
  expect((await bot.calm()).at(-1)?.incident).toBe("INC-1");
});

test("two outages at once are two incidents", async () => {
  const bot = await desk();

  const tickets = await bot.post(...LABELS.flatMap((text, index) => [text, DOWN[index] ?? ""]));

  const [labels, down] = tickets.map(({ incident }) => incident);
  expect([labels, down].sort()).toEqual(["INC-1", "INC-2"]);
  expect(tickets.map(({ incident }) => incident)).toEqual(Array(4).fill([labels, down]).flat());
});

test("two workers that see the fourth ticket at once open one incident", async () => {
  const redisUrl = (await emptyRedis()).url;
  const bot = await desk({ redisUrl });
  const other = await startBot(db(), { settings: SETTINGS, slack: bot.slack, redisUrl });
  await bot.post(...DOWN.slice(0, 3));
  const fourth = (await bot.post("How do I download an invoice?")).at(-1)?.ticketId ?? 0;
  const report = {
    ticketId: fourth,
    writer: "fourth",
    chance: 1,
    vector: null,
    terms: ["dashboard", "down", "503", "error"],
  };

  await Promise.all(
    [bot, other].map(async ({ services }) => group({ report, channel: ESCALATIONS }, await services.team(), services)),
  );
  await bot.calm();

  expect((await bot.incidents()).map(({ incident }) => incident.tickets)).toEqual([[1, 2, 3, 4]]);
  expect(bot.messages()).toHaveLength(1);
});

test("an incident outlives a restart on an empty Redis, and erasure reaches it", async () => {
  const first = await desk();
  await first.post(...DOWN.toReversed().slice(0, 4));
  await first.stop();
  const { redis, url } = await emptyRedis();
  const bot = await desk({ slack: first.slack, redisUrl: url });

  expect((await bot.post(DOWN[0] ?? "")).at(-1)?.incident).toBe("INC-1");
  expect(bot.messages()).toEqual([expect.stringContaining("whole team")]);

  await eraseTicket(db(), 1);
  await bot.calm();
  await expect.poll(() => tracesOf(/zelda|xylo|whole team/i, { db: db(), redis, slack: bot.slack })).toEqual([]);
});

test("with Claude an outage is investigated once, sees no account, and costs under half of separate investigations", async () => {
  const finds = reports(["Webhook deliveries are delayed"], {
    recommendation: "It is not on the status page.",
    reply: "We know of it.",
  });
  const model = cast({ triage: plans({ tech: "The dashboard gives 503. Check the status page." }), tech: finds });
  async function burst(settings: string) {
    const bot = await desk({ settings, model });
    for (let index = 0; index < 12; index++) await bot.post(`${DOWN[index % 5]?.replace("@", `${index}@`)}`);
    const tickets = await bot.calm();
    await bot.stop();
    return { bot, usd: tickets.reduce((sum, { usage }) => sum + (usage.usd ?? Number.NaN), 0) };
  }

  const together = await burst(`${SETTINGS}\nshadow: { percent: 0 }`);
  const asked = together.bot.api.requests.filter(
    (request) => textOf(request.messages[0]).includes("one incident") && agentOf(request) === "tech",
  );
  expect(asked).toHaveLength(1);
  expect(JSON.stringify(asked)).not.toContain("sub_acme");
  expect(together.bot.messages()).toEqual([expect.stringContaining("It is not on the status page.")]);

  await db()
    .update(incidentRows)
    .set({ changedAt: new Date(0) });
  const apart = await burst(`${SETTINGS}\nshadow: { percent: 0 }\nincidents: false`);
  expect(together.usd).toBeLessThan(apart.usd / 2);
});

test("an incident that is still open needs doing in every weekly report", async () => {
  const bot = await desk();
  await bot.post(...DOWN.slice(0, 4));
  const nextWeek = weekAt(Schedule.parse({}), new Date(Date.now() + 7 * DAY_MS));

  const [needsDoing] = digestOf(await buildWeeklyReport(db(), nextWeek)).sections;

  expect(needsDoing?.lines).toContain("Still going on: INC-1 (4 tickets).");
});

testWithModel("greetings and customers' own troubles open no incident", async () => {
  const bot = await desk({ meaning: true });

  await bot.post(
    "Thanks all, have a great weekend!",
    "Alles klar, vielen Dank und schönes Wochenende!",
    "Happy new year to the whole team, you are great",
    "All good now, thanks everyone",
    "Happy holidays everyone!",
    "Good morning everyone!",
    "We're in Sydney and Monday morning's sales keep getting counted as Sunday",
    "customer says ever since the clocks went forward every order is stamped an hour out",
    "Got an email that the payment didn't go through. We're short until Friday, are you going to cut us off?",
    "An order placed at 9am here in Chicago is showing as 2pm, and all the others are out by the same amount.",
  );

  expect(await bot.incidents()).toEqual([]);
});

testWithModel(
  "of fresh questions that follow a report, nine in ten are rightly kept or left to the incident",
  async () => {
    const lines = (await readFile(join(PACKAGE_DIR, "training/faults-check.tsv"), "utf8")).trim().split("\n");
    const searcher = await searcherFor(await (await desk({ meaning: true })).services.team());

    let right = 0;
    for (const [label, question] of lines.map((line) => line.split("\t"))) {
      const others = await otherMatters(`The dashboard is down for all of us. ${question}`, searcher);
      if ((others !== "") === (label === "ask")) right++;
    }

    expect(right / lines.length).toBeGreaterThanOrEqual(0.9);
  },
);
