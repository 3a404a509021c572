import { expect, test } from "vitest";
import { ACME, APPROVERS, CHANNEL, DPA, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { json } from "../support/messages-api/replies.ts";
import {
  agentOf,
  BILLING_TASK,
  cast,
  findsDuplicate,
  findsFilter,
  held,
  inTurn,
  plans,
  TECH_TASK,
  textOf,
} from "../support/model.ts";

const db = useDatabase();

type Settled = Awaited<ReturnType<Awaited<ReturnType<typeof startBot>>["settled"]>>;
const runsSince = (before: Settled, { events }: Settled) =>
  events.slice(before.events.length).flatMap((event) => (event.type === "RunQueued" ? [event.task.agent] : []));

test("a reply raises the revision, withdraws the approval and reruns only the specialist that it affects", async () => {
  const bot = await startBot(db(), { settings: APPROVERS });
  const before = await bot.ticket(ACME);

  const after = await bot.reply(before.ts, "Their webhooks are not arriving either");

  expect(runsSince(before, after)).toEqual(["triage", "tech"]);
  expect(after).toMatchObject({
    revision: 2,
    escalations: [{ status: "withdrawn" }, { kind: "approval", status: "open" }],
  });
  expect(after.articles).toEqual(expect.arrayContaining(["kb-201", "kb-101", "kb-104"]));
  expect(after.thread[1]).toMatch(/^Withdrawn\. The ticket changed\.[^[]+$/);
});

test("Claude is shown what changed, and the findings that it leaves alone stand", async () => {
  const replans = () =>
    json({ tasks: [{ prompt: `${TECH_TASK} It is for May.`, agent: "tech" }], unowned: "", dropped: [] });
  const triage = inTurn(plans({ billing: BILLING_TASK, tech: TECH_TASK }), replans);
  const bot = await startBot(db(), { model: cast({ triage, billing: findsDuplicate, tech: findsFilter }) });
  const { ts } = await bot.ticket(ACME);

  const ticket = await bot.reply(ts, "The export is for May");

  expect(bot.api.requests.slice(4).map(agentOf)).toEqual(["triage", "tech"]);
  expect(textOf(bot.api.requests[4]?.messages[0])).toMatch(
    /<new_replies>\nThe export is for May\n[\s\S]+billing: They were/,
  );
  expect(ticket.articles).toEqual(["kb-201", "kb-101"]);
});

test("an edit reruns what it touches, and drops what the ticket no longer asks", async () => {
  const bot = await startBot(db());
  const before = await bot.ticket(ACME);

  await bot.slack.edit(CHANNEL, before.ts, ACME.replace("is empty", "is stuck in the queue"));
  const edited = await bot.settled(before.ts);
  await bot.slack.edit(CHANNEL, before.ts, "billing@acme.example says their order export is stuck in the queue.");
  const trimmed = await bot.settled(before.ts);

  expect(runsSince(before, edited)).toEqual(["triage", "tech"]);
  expect(edited.articles.slice(0, 2)).toEqual(["kb-201", "kb-102"]);
  expect(trimmed).toMatchObject({ status: "answered", revision: 3 });
  expect(trimmed.answer).not.toContain("INV-");
});

test("naming the account, or correcting it, redoes the work for that account alone", async () => {
  const bot = await startBot(db());
  const { ts } = await bot.ticket("A customer was charged twice after upgrading");

  expect((await bot.reply(ts, "billing@acme.example")).answer).toContain("INV-10426");
  const unsure = await bot.reply(ts, "Sorry, it may be finance@cobalt.example");

  expect(unsure).toMatchObject({ escalation: { kind: "question" }, facts: [] });
  expect((await bot.decide("answer", { ts }, { answer: "1" })).actions.at(-2)).toMatchObject({
    amount: 1_490,
    status: "proposed",
  });
});

test("thanks, a link preview and a helpdesk refreshing its card rerun nothing", async () => {
  const bot = await startBot(db());
  const card = {
    type: "message",
    subtype: "bot_message",
    bot_id: "B0DESK",
    ts: "1.000001",
    text: `${ACME}\nStatus: new`,
  };
  const changed = (message: object) =>
    bot.slack.deliver({
      type: "message",
      subtype: "message_changed",
      channel: CHANNEL,
      ts: "2.1",
      message,
      previous_message: card,
    });
  await bot.slack.deliver({ ...card, channel: CHANNEL });
  const before = await bot.settled(card.ts);

  for (const text of ["Thanks!", "thank you, that's perfect :tada:", "👍", "ok <@U0BOT>"])
    await bot.reply(card.ts, text);
  await changed({ ...card, attachments: [{ from_url: "https://acme.example", title: "Refunds and webhooks" }] });
  await changed({ ...card, text: `${ACME}\nStatus: assigned to Dana` });

  const after = await bot.settled(card.ts);
  expect(runsSince(before, after)).toEqual([]);
  expect(after).toMatchObject({ revision: 1, thread: before.thread, escalations: [{ status: "open" }] });
});

test("talk in an escalated thread calls nobody a second time, and does not pass for an answer", async () => {
  const bot = await startBot(db(), { settings: "slack: { escalations: C0ESCALATE }" });
  const { ts } = await bot.ticket(DPA);

  await bot.reply(ts, "Has anyone heard from legal?");
  expect(bot.slack.messages("C0ESCALATE")).toHaveLength(1);

  expect((await bot.reply(ts, "They also asked where to download an invoice")).status).toBe("escalated");
});

test.for([
  { act: "I'll take it", status: "resolved", says: "Taken over" },
  { act: "deleting the post", status: "cancelled", says: "The post was deleted" },
])("$act stops the bot at once, in the middle of a model call", async ({ act, status, says }) => {
  const call = held(findsDuplicate);
  const bot = await startBot(db(), { model: cast({ triage: plans({ billing: BILLING_TASK }), billing: call.turn }) });
  const { ts } = await bot.slack.post({ text: ACME });
  await Promise.all([call.started, bot.slack.until(() => bot.slack.thread(CHANNEL, ts).length > 1)]);

  await (status === "cancelled" ? bot.slack.remove(CHANNEL, ts) : bot.slack.post({ threadTs: ts, text: act }));

  await expect.poll(() => bot.api.abandoned).toHaveLength(1);
  call.release();
  const ticket = await bot.reply(ts, "Their export is empty too");
  expect(ticket).toMatchObject({ status, facts: [], thread: [expect.stringContaining(says)], usage: { calls: 2 } });
});

test("taking over withdraws the approval that was waiting", async () => {
  const bot = await startBot(db(), { settings: APPROVERS });
  const { ts } = await bot.ticket(ACME);

  const ticket = await bot.reply(ts, "Thanks, I’ll take it from here.", "U0LEAD");

  expect(ticket).toMatchObject({
    resolution: { by: "U0LEAD" },
    actions: [{ status: "withdrawn" }, { status: "withdrawn" }],
  });
  expect(ticket.thread.join("\n")).not.toContain("[ Approve");
});
