import { expect, test } from "vitest";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { ACME, APPROVERS, CHANNEL, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";

const db = useDatabase();

test.for(["deleted", "corrected"])("an approval falls when the reply that named the customer is %s", async (how) => {
  const bot = await startBot(db(), { settings: APPROVERS });
  const { ts } = await bot.ticket("A customer was charged twice after upgrading");
  const wrong = await bot.slack.post({ threadTs: ts, text: "finance@cobalt.example" });
  await bot.settled(ts);

  if (how === "deleted") await bot.slack.remove(CHANNEL, wrong.ts);
  else await bot.slack.edit(CHANNEL, wrong.ts, "billing@acme.example");

  const { actions } = await bot.settled(ts);
  const proposed = actions.filter(({ status }) => status === "proposed").map(({ target }) => target);
  expect(proposed).toEqual(how === "deleted" ? [] : ["INV-10426", "sub_acme_1"]);
});

test("an approval falls when a helpdesk changes the customer on its card", async () => {
  const bot = await startBot(db(), { settings: APPROVERS });
  const card = { type: "message", subtype: "bot_message", bot_id: "B0DESK", ts: "1.000001", text: ACME };
  await bot.slack.deliver({ ...card, channel: CHANNEL });
  await bot.settled(card.ts);

  const message = { ...card, text: ACME.replace("billing@acme", "hello@dunmore") };
  const changed = { type: "message", subtype: "message_changed", channel: CHANNEL, ts: "2.1" };
  await bot.slack.deliver({ ...changed, previous_message: card, message });

  expect((await bot.settled(card.ts)).escalations).toMatchObject([{ kind: "approval", status: "withdrawn" }]);
});

test("a ticket made of a reply follows that reply, not the post above it", async () => {
  const bot = await startBot(db(), { settings: `${APPROVERS}\nslack: { channels: [C0ESCALATE] }` });
  const { ts } = await bot.slack.post({ text: "Morning all" });
  const reply = await bot.slack.post({ threadTs: ts, text: ACME });
  await bot.slack.shortcut({ callbackId: "make_ticket", channel: CHANNEL, ts: reply.ts });
  await bot.settled(ts);

  await bot.slack.edit(CHANNEL, ts, "Morning all, lunch is at noon");
  expect(await bot.settled(ts)).toMatchObject({ text: ACME, revision: 1 });

  await bot.slack.remove(CHANNEL, reply.ts);
  expect((await bot.settled(ts)).status).toBe("cancelled");
});

test("a deleted post's words go from every copy in the escalations channel", async () => {
  const bot = await startBot(db(), { settings: `${APPROVERS}\nslack: { escalations: C0ESCALATE }` });
  const { ts } = await bot.ticket(ACME);
  await bot.reply(ts, "The customer has written again");

  await bot.slack.remove(CHANNEL, ts);
  await bot.settled(ts);

  const copies = bot.slack.messages("C0ESCALATE").map(renderMessage);
  expect(copies).toEqual(Array(2).fill(expect.not.stringContaining("charged twice")));
});

test("thanks by name, a vote and a nudge leave the approval standing", async () => {
  const bot = await startBot(db(), { settings: APPROVERS });
  const { ts } = await bot.ticket(ACME);

  for (const text of ["Thanks Dana!", "thanks everyone", "+1", "Any update?", "<@U0LEAD> can you approve this please?"])
    expect((await bot.reply(ts, text)).revision, text).toBe(1);
});
