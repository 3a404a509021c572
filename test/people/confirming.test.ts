import { expect, test } from "vitest";
import { openEscalations } from "../../src/ticket/lookups.ts";
import { concerns } from "../../src/ticket/privacy/index.ts";
import { paid } from "../connectors/open.ts";
import { APPROVERS, CHANNEL, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { accepts, BILLING_TASK, cast, findsDuplicate, plans } from "../support/model.ts";
import { fact, inSlack, planned, REFUND, reported, story } from "../ticket/story.ts";

const db = useDatabase();
const BY_NAME = "Acme Outfitters was charged twice after upgrading.";
const claude = cast({ triage: plans({ billing: BILLING_TASK }), billing: findsDuplicate, reviewer: accepts });

test.for([
  { engine: "rules", model: undefined },
  { engine: "Claude", model: claude },
])("with $engine, a refund on an account matched by name waits for a person to confirm it", async ({ model }) => {
  const bot = await startBot(db(), { settings: APPROVERS, model });
  const { ts, ...waiting } = await bot.ticket(BY_NAME);
  expect(waiting.escalations).toMatchObject([{ kind: "question" }]);
  expect(waiting.thread[1]).toContain("billing@acme.example");

  const confirmed = await bot.decide("answer", { ts }, { answer: "0" });
  expect(confirmed).toMatchObject({ escalation: { kind: "approval" }, notChecked: [] });

  expect(await bot.reply(ts, "They were charged twice in March too.")).toMatchObject({
    escalation: { kind: "approval" },
  });
  const done = await bot.decide("approve", { ts, user: "U0LEAD" });
  expect(done.answer).toContain("done");
});

test("an account that a person rules out takes its findings with it, and is not guessed again", async () => {
  const bot = await startBot(db(), { settings: APPROVERS });
  const { ts } = await bot.ticket(BY_NAME);

  await bot.decide("answer", { ts }, { answer: "1" });
  const ticket = await bot.reply(ts, "They were charged twice in March too.");

  expect(ticket.escalations.filter(({ kind }) => kind !== "handover")).toHaveLength(1);
  expect(ticket.actions).toEqual([]);
  expect(ticket.card).not.toContain("INV-");
});

test("a how-to question goes on with no question, and the card says how the account was matched", async () => {
  const ticket = await (await startBot(db())).ticket("lee@acme.example: how do I download an invoice as a PDF?");

  expect(ticket).toMatchObject({ status: "answered", escalations: [] });
  expect(ticket.card).toContain("Acme Outfitters (matched by email domain)");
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

test("the card credits a forwarded message to its author, and pings nobody", async () => {
  const bot = await startBot(db());
  const share = { is_msg_unfurl: true, author_name: "Dana &lt;!channel&gt;", text: "Their order export is empty" };
  const ts = "1798274666.000018";

  await bot.slack.deliver({
    type: "message",
    channel: CHANNEL,
    channel_type: "channel",
    user: "U0AGENT",
    ts,
    attachments: [share],
  });

  expect((await bot.settled(ts)).card).toContain("forwarded from Dana");
  expect(bot.slack.pings).toEqual([]);
});

function guessed() {
  const ticket = story(inSlack({ channel: "C1", ts: "1" }));
  const customer = { status: "found", customer: { id: "cus_1", name: "Acme" }, guessedFrom: "name" } as const;
  ticket.finish("triage", Object.assign(planned("billing"), { customer }));
  return { ...ticket, open: () => openEscalations(ticket.ticket()) };
}

test("when nobody confirms in time, a person gets the ticket and nothing can be approved", () => {
  const ticket = guessed();
  ticket.finish("billing", reported([fact("a")], { actions: [REFUND] }));

  ticket.wait(2 * 86_400);
  ticket.when({ type: "Tick" });

  expect(ticket.open()).toMatchObject([{ kind: "handover", cause: "expired" }]);
});

test("a call to another system waits for the account to be confirmed too", () => {
  const ticket = guessed();
  const questions = [{ callId: "1", action: { type: "tool_call", target: "crm.refund", arguments: "{}" } as const }];

  ticket.when({ type: "FinishRun", ...ticket.claim("billing"), outcome: { kind: "asked", questions } });

  expect(ticket.open()).toMatchObject([{ kind: "question" }]);
});
