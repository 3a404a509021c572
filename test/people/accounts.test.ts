import { expect, test } from "vitest";
import { concerns } from "../../src/ticket/privacy/index.ts";
import { paid } from "../connectors/open.ts";
import { ACME, APPROVERS, CHANNEL, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { BILLING_TASK, cast, findsDuplicate, plans } from "../support/model.ts";

const db = useDatabase();
const claude = cast({ triage: plans({ billing: BILLING_TASK }), billing: findsDuplicate });

test.for([
  { engine: "rules", model: undefined },
  { engine: "Claude", model: claude },
])(
  "with $engine, an account that was matched by name is offered with its address, to be confirmed",
  async ({ model }) => {
    const bot = await startBot(db(), { settings: APPROVERS, model });
    const { ts, ...waiting } = await bot.ticket("Acme Outfitters was charged twice after upgrading.");
    expect(waiting.escalations).toMatchObject([{ kind: "question" }]);
    expect(waiting.thread[1]).toContain("billing@acme.example");

    await bot.decide("answer", { ts }, { answer: "0" });

    expect((await bot.decide("approve", { ts, user: "U0LEAD" })).status).toBe("answered");
  },
);

test("a ticket that matches two accounts asks which, once, and the answer binds every tool to it", async () => {
  const bot = await startBot(db());
  const waiting = await bot.ticket(`finance@cobalt.example wrote in: ${ACME}`);
  expect(waiting.thread).toEqual([expect.stringContaining("not checked"), expect.stringContaining("Which account")]);

  const ticket = await bot.decide("answer", { ts: waiting.ts }, { answer: "0" });

  expect(ticket.answer).toMatch(/INV-10426[\s\S]+exp_7731/);
  expect(ticket).toMatchObject({ notChecked: [], escalation: { kind: "approval" } });
});

test("of two accounts with one address a person picks one, and sees the charge on each", async () => {
  const twin = (id: string, invoice: string) => {
    return { id, name: "Twin Pines", emails: ["pay@twin.example"], invoices: [paid(invoice, { amount: 149 })] };
  };
  const files = {
    "backline.yaml": "connectors: { billing: { file: accounts.json } }",
    "accounts.json": JSON.stringify([twin("cus_a", "INV-3001"), twin("cus_b", "INV-3002")]),
  };
  const bot = await startBot(db(), { files });
  const { ts, thread } = await bot.ticket("pay@twin.example was charged twice this week.");
  expect(thread[1]).toMatch(/INV-3001[\s\S]+INV-3002/);

  const { card, actions, events } = await bot.decide("answer", { ts }, { answer: "1" });

  expect(card).toMatch(/INV-3002 \(\$149\.00.+INV-3001 \(\$149\.00/);
  expect(card).not.toContain("do not bear");
  expect(actions).toEqual([]);
  expect(concerns(events, ["cus_a"]), "erasing the other account reaches this ticket").toBe(true);
});

test("the work follows the account as replies name it, and are edited or deleted", async () => {
  const bot = await startBot(db());
  const { ts } = await bot.ticket("A customer was charged twice after upgrading");
  const proposed = async () => (await bot.settled(ts)).actions.filter(({ status }) => status === "proposed");
  const wrong = await bot.slack.post({ threadTs: ts, text: "finance@cobalt.example" });
  expect((await proposed())[0]).toMatchObject({ amount: 1_490 });

  await bot.slack.edit(CHANNEL, wrong.ts, "billing@acme.example");
  expect(await proposed()).toMatchObject([{ target: "INV-10426" }, { target: "sub_acme_1" }]);
  await bot.slack.remove(CHANNEL, wrong.ts);
  expect(await proposed()).toEqual([]);

  expect((await bot.reply(ts, "billing@acme.example")).answer).toContain("INV-10426");
  await bot.reply(ts, "Sorry, it is finance@cobalt.example");
  expect((await proposed())[0]).toMatchObject({ amount: 1_490 });
});

test("the card says that an account was matched by domain, credits a forward to its author, and pings nobody", async () => {
  const bot = await startBot(db());
  const text = "lee@acme.example: how do I download an invoice as a PDF?";
  const share = { is_msg_unfurl: true, author_name: "Dana &lt;!channel&gt;", text };
  const ts = "1798274666.000018";

  await bot.slack.deliver({
    type: "message",
    channel: CHANNEL,
    channel_type: "channel",
    user: "U0AGENT",
    ts,
    attachments: [share],
  });

  const ticket = await bot.settled(ts);
  expect(ticket).toMatchObject({ status: "answered", escalations: [] });
  expect(ticket.card).toContain("Acme Outfitters (matched by email domain) · forwarded from Dana");
  expect(bot.slack.pings).toEqual([]);
});
