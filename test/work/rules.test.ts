import { rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ACME, APPROVERS, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";

const db = useDatabase();

test("a duplicate charge and an empty export, in one sentence, get both specialists and the whole remedy", async () => {
  const bot = await startBot(db());

  const ticket = await bot.ticket(ACME);

  expect(ticket).toMatchObject({ specialists: ["billing", "tech"], articles: ["kb-201", "kb-101"] });
  expect(ticket.actions).toMatchObject([
    { type: "refund", target: "INV-10426", amount: 49, status: "proposed" },
    { type: "cancel_subscription", target: "sub_acme_1", status: "proposed" },
  ]);
  expect(ticket.answer).toContain("we refund the smaller charge and cancel the old subscription");
  expect(ticket.facts).toContainEqual(expect.objectContaining({ specialist: "billing", source: "billing:kb-201" }));
  expect(ticket.usage).toMatchObject({ calls: 4, usd: 0, estimated: true });
  expect(ticket.thread).toEqual([ticket.card, expect.stringContaining("Approval needed")]);
  for (const words of [
    "Charged twice after an upgrade (kb-201)",
    "exp_7731",
    "No model wrote this",
    "Sample records",
  ]) {
    expect(ticket.card).toContain(words);
  }
});

test("a question for one specialist troubles no other, and nobody's question troubles none", async () => {
  const bot = await startBot(db());

  expect(await bot.ticket("billing@acme.example asks where to download an invoice")).toMatchObject({
    status: "answered",
    specialists: ["billing"],
    actions: [],
  });
  expect(await bot.ticket("What is the API rate limit?")).toMatchObject({
    specialists: ["tech"],
    articles: ["kb-105"],
  });
  expect(await bot.ticket("Please sign our data processing addendum.")).toMatchObject({
    status: "escalated",
    specialists: [],
    escalation: { kind: "handover" },
    answer: null,
  });
});

test("a charge older than 90 days goes to an approver with no limit", async () => {
  const bot = await startBot(db(), { settings: APPROVERS });

  const ticket = await bot.ticket("accounts@birchwood.example was charged twice after their upgrade");
  await bot.press("approve", { ts: ticket.ts, user: "U0LEAD" });

  expect(ticket.thread[1]).toMatch(/@U0FINANCE[\s\S]+older than 90 days[\s\S]+Duplicate charge: INV-10147/);
  expect(bot.slack.ephemerals.at(-1)?.text).toContain("only an approver with no limit");
  expect((await bot.decide("approve", { ts: ticket.ts, user: "U0FINANCE" })).draft).toContain("have refunded $490.00");
});

test("nothing is proposed when the account does not bear the complaint out", async () => {
  const bot = await startBot(db());

  const ticket = await bot.ticket("hello@dunmore.example was charged twice after their upgrade");

  expect(ticket.actions).toEqual([]);
  expect(ticket.card).toMatch(/records do not bear this out[\s\S]+no (other )?duplicate charge/i);
});

test("a stray word moves no money", async () => {
  const bot = await startBot(db());

  for (const words of ["tried to change their card twice", "says orders import twice. Duplicate orders everywhere"]) {
    expect((await bot.ticket(`billing@acme.example ${words}`)).actions).toEqual([]);
  }
});

test("a question that no article touches is not dropped from a ticket that is otherwise answered", async () => {
  const bot = await startBot(db());

  const ticket = await bot.ticket("Their order export is empty. Also, can you sign our data processing addendum?");

  expect(ticket).toMatchObject({ status: "escalated", articles: ["kb-101"] });
  expect(ticket.escalation?.reason).toContain("data processing addendum");
});

test("the card says when the account was not checked, and why", async () => {
  const bot = await startBot(db());
  const cardFor = async (who: string) => (await bot.ticket(`${who} was charged twice after an upgrade`)).card;

  expect(await cardFor("Someone")).toContain("not checked: the ticket gives no email, customer id or invoice id");
  expect(await cardFor("who@nowhere.example")).toContain("not checked: no account matches");
  expect(await cardFor("books@ledgerline.example")).toMatch(/not checked: the ticket matches .+ and .+/);
  for (const clue of [
    "BILLING@Acme.example",
    "cus_acme",
    `${Array.from({ length: 60 }, (_, n) => 70_000 + n)}\nThe payer of inv-10426`,
  ]) {
    expect(await cardFor(clue)).toContain("Acme Outfitters");
  }
});

test("a failed lookup is reported as not checked, never as nothing found", async () => {
  const files = { "backline.yaml": "connectors: { billing: sample, logs: { file: logs.jsonl } }", "logs.jsonl": "" };
  const bot = await startBot(db(), { files });
  await rm(join(bot.dir, "logs.jsonl"));

  const ticket = await bot.ticket("billing@acme.example has an empty export");

  expect(ticket).toMatchObject({ status: "answered", notChecked: ["Could not check logs: the lookup failed."] });
  expect(ticket.card).toContain("Could not check logs");
});

test("a third specialist takes one file and one folder", async () => {
  const files = {
    "specialists/legal.md": "---\nscope: Contracts and privacy.\n---\nYou are the legal specialist.",
    "kb/legal/dpa.md": "# Data processing addendum\n\nOur addendum is pre-signed under Settings > Legal.",
  };
  const bot = await startBot(db(), { files });

  const ticket = await bot.ticket("Please sign our data processing addendum.");

  expect(ticket).toMatchObject({ status: "answered", specialists: ["legal"], articles: ["dpa"] });
});

test("a ticket past the size limit is refused at once, and one just under it is answered", async () => {
  const bot = await startBot(db());
  const padded = (length: number) => `Their order export is empty.\n\n${"row,1,2;\n".repeat(length / 9)}`;

  const refused = await bot.ticket(padded(210_000));

  expect(refused).toMatchObject({ escalation: { cause: "too_long" }, usage: { calls: 0 } });
  expect(refused.card).toContain("reads up to 200,000");
  expect(await bot.ticket(padded(190_000))).toMatchObject({ status: "answered", specialists: ["tech"] });
});

test("a draft that quotes an article with a missing template value says that it has gaps to fill", async () => {
  const article = "# Gift vouchers\n\nRedeem a gift voucher under {% data menus.billing %}. Vouchers last a year.";
  const bot = await startBot(db(), { files: { "kb/billing/vouchers.md": article } });

  const ticket = await bot.ticket("How do I redeem a gift voucher?");

  for (const shown of [ticket.card, ticket.answer]) expect(shown).toContain("Fill in each […] in the draft");
  expect((await bot.ticket("What is the API rate limit?")).card).not.toContain("Fill in");
});
