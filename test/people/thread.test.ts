import { expect, test } from "vitest";
import { ACME, CHANNEL, DPA, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { json } from "../support/messages-api/replies.ts";
import {
  agentOf,
  BILLING_TASK,
  cast,
  findsDuplicate,
  findsFilter,
  inTurn,
  plans,
  TECH_TASK,
  textOf,
} from "../support/model.ts";

const db = useDatabase();

type Settled = Awaited<ReturnType<Awaited<ReturnType<typeof startBot>>["settled"]>>;
const runsSince = (before: Settled, { events }: Settled) =>
  events
    .slice(before.events.length)
    .flatMap((event) => (event.type === "RunQueued" && event.kind !== "read" ? [event.task.agent] : []));

test("with rules, a reply or an edit reruns only what it touches, and talk calls nobody a second time", async () => {
  const bot = await startBot(db(), { settings: "slack: { escalations: C0ESCALATE }" });
  const [handover, first, second] = [await bot.ticket(DPA), await bot.ticket(ACME), await bot.ticket(ACME)];

  await bot.reply(handover.ts, "Has anyone heard from legal?");
  expect(bot.slack.messages("C0ESCALATE")).toHaveLength(3);
  expect((await bot.reply(handover.ts, "They also asked where to download an invoice")).status).toBe("escalated");

  const replied = await bot.reply(first.ts, "Their webhooks are not arriving either");
  expect(runsSince(first, replied)).toEqual(["tech"]);
  expect([replied.articles, replied.thread.at(-1)]).toEqual([first.articles, expect.stringContaining("kb-104")]);

  await bot.slack.edit(CHANNEL, second.ts, ACME.replace("is empty", "is stuck in the queue"));
  const edited = await bot.settled(second.ts);
  expect(runsSince(second, edited)).toEqual(["triage", "tech"]);
  expect(edited.articles.slice(0, 2)).toEqual(["kb-201", "kb-102"]);

  await bot.slack.edit(CHANNEL, second.ts, "billing@acme.example says their order export is stuck in the queue.");
  expect(await bot.settled(second.ts)).toMatchObject({
    status: "answered",
    revision: 3,
    answer: expect.not.stringContaining("INV-"),
  });
});

test("Claude is shown what changed, and the findings that it leaves alone stand", async () => {
  const replans = () =>
    json({ tasks: [{ prompt: `${TECH_TASK} It is for May.`, agent: "tech" }], unowned: "", dropped: [] });
  const triage = inTurn(plans({ billing: BILLING_TASK, tech: TECH_TASK }), replans);
  const bot = await startBot(db(), { model: cast({ triage, billing: findsDuplicate, tech: findsFilter }) });
  const { ts } = await bot.ticket(ACME);

  const before = bot.api.requests.length;

  const ticket = await bot.reply(ts, "The export is for May");

  expect(bot.api.requests.slice(before).map(agentOf)).toEqual([
    "reader",
    "triage",
    "tech",
    "checker",
    "composer",
    "checker",
  ]);
  expect(textOf(bot.api.requests[before + 1]?.messages[0])).toMatch(
    /<new_replies>\nThe export is for May\n[\s\S]+billing: They were/,
  );
  expect(ticket.articles).toEqual(["kb-201", "kb-101"]);
});

test("a mention, a link preview and a helpdesk's new status rerun nothing, and its change of customer does", async () => {
  const bot = await startBot(db());
  const card = {
    type: "message",
    subtype: "bot_message",
    bot_id: "B0DESK",
    ts: "1.000001",
    text: `${ACME}\nStatus: new`,
  };
  const change = { type: "message", subtype: "message_changed", channel: CHANNEL, ts: "2.1", previous_message: card };
  const changed = (fields: object) => bot.slack.deliver({ ...change, message: { ...card, ...fields } });
  await bot.slack.deliver({ ...card, channel: CHANNEL });
  const before = await bot.settled(card.ts);

  for (const text of ["ok <@U0BOT>", "<@U0LEAD> can you approve this please?"]) await bot.reply(card.ts, text);
  await changed({ attachments: [{ from_url: "https://acme.example", title: "Refunds and webhooks" }] });
  await changed({ text: `${ACME}\nStatus: assigned to Dana` });
  const after = await bot.settled(card.ts);
  expect(runsSince(before, after)).toEqual([]);
  expect(after).toMatchObject({ revision: 1, escalations: [{ status: "open" }] });
  expect([after.card, after.thread.slice(2)]).toEqual([
    before.card,
    [expect.stringContaining("waiting for an approver")],
  ]);

  await changed({ text: ACME.replace("billing@acme", "hello@dunmore") });
  expect((await bot.settled(card.ts)).escalations).toMatchObject([{ kind: "approval", status: "withdrawn" }]);
});
