import { expect, test } from "vitest";
import { Schedule, weekAt } from "../../src/compare/weeks.ts";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { eraseTicket } from "../../src/store/erasure.ts";
import { loadTicket } from "../../src/store/journal.ts";
import { spendToday } from "../../src/store/spend.ts";
import { busiestChannel } from "../../src/store/weekly-reports.ts";
import { statusOf } from "../../src/ticket/state.ts";
import { buildWeeklyReport } from "../../src/work/weekly-report.ts";
import { ACME, CHANNEL, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { json } from "../support/messages-api/replies.ts";
import { agentOf, cast, findsFilter, inTurn, plans, TECH_TASK } from "../support/model.ts";
import { automatic } from "../ticket/story.ts";

const db = useDatabase();
const BUTTON = "treat_as_ticket";
const AWAY = "I am out of the office until Monday.";

const saysAutomatic = () => json({ kind: "automatic", tasks: [], unowned: "" });
/** Triage is wrong the first time, and right after that. */
const mistaken = () => cast({ triage: inTurn(saysAutomatic, plans({ tech: TECH_TASK })), tech: findsFilter });
const thisWeek = () => buildWeeklyReport(db(), weekAt(Schedule.parse({}), new Date()));
const shadowStatus = async () => statusOf((await loadTicket(db(), -1)) ?? expect.unreachable());

test("an automatic reply gets a quiet card, and its cost is in the day's spend and in no count", async () => {
  const model = cast({ triage: saysAutomatic });
  const settings = "shadow: { percent: 100 }\nslack: { escalations: C0ESCALATE }";
  const bot = await startBot(db(), { model, settings });
  const emptyWeek = await thisWeek();

  const ticket = await bot.ticket(AWAY);
  await expect.poll(shadowStatus).not.toBe("working");

  expect(ticket).toMatchObject({ status: "cancelled", noRequest: "automatic", draft: null, escalations: [] });
  expect(ticket.thread).toEqual([expect.stringContaining("Taken for an automatic reply")]);
  expect(ticket.replies[0]?.blocks).toMatchObject([
    { type: "section" },
    { type: "actions", elements: [{ text: { text: "Treat as a ticket" } }] },
    { type: "context" },
  ]);
  expect([bot.slack.pings, bot.slack.messages("C0ESCALATE")]).toEqual([[], []]);
  expect(renderMessage(await bot.slack.openHome("U0AGENT"))).toContain("0 open tickets");
  expect(await thisWeek()).toEqual(emptyWeek);
  // A single agent has no triage call, so code recognises the shadow's message, at no cost.
  expect((await spendToday(db())).map(({ usd }) => usd > 0)).toEqual([true, false]);
  expect(bot.logs.join()).not.toContain("out of the office");
});

test("after a restart, a colleague's click makes it a ticket once, and an outsider's does nothing", async () => {
  const model = mistaken();
  const first = await startBot(db(), { model });
  const { ts } = await first.ticket(ACME);
  await first.stop();
  const bot = await startBot(db(), { model, slack: first.slack });

  await bot.press(BUTTON, { ts, user: "U0OUTSIDER", teamId: "T0OTHER", wait: false });
  expect((await bot.settled(ts)).noRequest).toBe("automatic");
  await Promise.all(["U0LEAD", "U0LEAD", "U0LEAD"].map((user) => bot.press(BUTTON, { ts, user, wait: false })));

  const ticket = await bot.settled(ts);
  expect(ticket).toMatchObject({ status: "answered", noRequest: null, draft: expect.stringContaining("Set Status") });
  expect(ticket.thread).toEqual([expect.stringContaining("@U0LEAD made this a ticket")]);
  expect(ticket.card).not.toContain("Treat as a ticket");
  expect(bot.api.requests.map(agentOf)).toEqual(["triage", "tech", "checker"]);
  expect(await thisWeek()).toMatchObject({ tickets: 1, unaided: 1, spend: { calls: 4 } });
});

test("a reply with news, or the shortcut, makes it a ticket too", async () => {
  const triage = inTurn(saysAutomatic, saysAutomatic, plans({ tech: TECH_TASK }));
  const bot = await startBot(db(), { model: cast({ triage, tech: findsFilter }) });
  const [replied, picked] = [await bot.ticket(ACME), await bot.ticket(ACME)];

  expect((await bot.reply(replied.ts, "Thanks!")).noRequest).toBe("automatic");
  expect((await bot.reply(replied.ts, "They really do need that export")).status).toBe("answered");

  const { view } = await bot.slack.shortcut({
    callbackId: "make_ticket",
    channel: CHANNEL,
    ts: picked.ts,
    wait: false,
  });
  expect([view, (await bot.settled(picked.ts)).status]).toEqual([undefined, "answered"]);
});

test("deleting the post, or erasing the ticket, takes the button away", async () => {
  const bot = await startBot(db(), { model: cast({ triage: saysAutomatic }) });
  const [deleted, erased] = [await bot.ticket(AWAY), await bot.ticket(AWAY)];

  await bot.slack.remove(CHANNEL, deleted.ts);
  await eraseTicket(db(), erased.ticketId);

  const { card } = await bot.settled(deleted.ts);
  expect(card).toContain("The post was deleted.");
  expect(card).not.toContain("Treat as a ticket");
  expect(await bot.settled(erased.ts)).toMatchObject({ thread: ["BL-2 was erased."], noRequest: "automatic" });
  expect((await thisWeek()).tickets).toBe(0);
});

test("a click revives a shadow that was taken for no request too, and the pair is compared", async () => {
  const bot = await startBot(db(), { settings: "mode: single\nshadow: { percent: 100 }" });
  const { tickets } = bot.services;
  // While it is paused no worker claims a run, so the test can play both triages.
  await bot.slack.command({ command: "/backline", text: "pause" });
  const { ts } = await bot.slack.post({ text: ACME });
  for (const id of [1, -1]) {
    await tickets.submit(id, { type: "ClaimRun", runId: "run-1" });
    await tickets.submit(id, { type: "FinishRun", runId: "run-1", attempt: 1, outcome: automatic });
  }
  await bot.slack.command({ command: "/backline", text: "resume" });
  expect([(await bot.settled(ts)).status, await shadowStatus()]).toEqual(["cancelled", "cancelled"]);

  await bot.press(BUTTON, { ts, wait: false });

  await expect.poll(async () => (await thisWeek()).comparison.all.n).toBe(1);
});

test("a channel full of chatter is not the busiest, which gets the report", async () => {
  const triage = inTurn(plans({ tech: TECH_TASK }), saysAutomatic);
  const bot = await startBot(db(), { model: cast({ triage, tech: findsFilter }) });
  await bot.ticket(ACME);
  for (const text of [AWAY, AWAY])
    await bot.settled((await bot.slack.post({ channel: "C0REPORTS", text })).ts, "C0REPORTS");

  expect(await busiestChannel(db())).toBe(CHANNEL);
});
