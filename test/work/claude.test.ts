import { expect, test } from "vitest";
import { ACME, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { text, toolCalls } from "../support/messages-api/replies.ts";
import {
  agentOf,
  BILLING_TASK,
  cast,
  declines,
  findsDuplicate,
  findsFilter,
  gate,
  inTurn,
  plans,
  reports,
  TECH_TASK,
  textOf,
} from "../support/model.ts";

const db = useDatabase();
const both = plans({ billing: BILLING_TASK, tech: TECH_TASK });
const techOnly = plans({ tech: TECH_TASK });
const LEGAL = {
  "specialists/legal.md": "---\nscope: Contracts.\n---\nYou are the legal specialist.",
  "kb/legal/terms.md": "# Terms\n\nOur terms are online.",
};

test("two specialists work at the same time, and the card joins their reports", async () => {
  const [billingStarted, techStarted] = [gate(), gate()];
  const model = cast({
    triage: both,
    billing: (request) => {
      billingStarted.open();
      return techStarted.passed.then(() => findsDuplicate(request));
    },
    tech: (request) => {
      techStarted.open();
      return billingStarted.passed.then(() => findsFilter(request));
    },
  });
  const bot = await startBot(db(), { model });

  const ticket = await bot.ticket(ACME);

  expect(ticket).toMatchObject({ articles: ["kb-201", "kb-101"], usage: { calls: 8, estimated: false } });
  expect(ticket.card).toContain("> we refund the smaller charge");
  expect(ticket.card).toContain("Set Status to All");
  expect(ticket.card).toMatch(/Cost: \$0\.0\d+ \(8 model calls/);
  expect(ticket.card).not.toContain("No model wrote this");
});

test("a ticket that belongs to nobody costs one call and troubles no specialist", async () => {
  const bot = await startBot(db(), { model: cast({ triage: plans({}, "Signing a contract") }) });

  expect(await bot.ticket("Sign our addendum")).toMatchObject({ status: "escalated", specialists: [] });
  expect(bot.api.requests).toHaveLength(1);
});

test("the part of a ticket that nobody owns goes to a person, beside the part that was answered", async () => {
  const model = cast({ triage: plans({ tech: TECH_TASK }, "Signing an addendum."), tech: findsFilter });
  const bot = await startBot(db(), { model });

  const ticket = await bot.ticket(`${ACME} Also, sign our addendum.`);

  expect(ticket).toMatchObject({ status: "escalated", articles: ["kb-101"] });
  expect(ticket.card).toContain("No specialist covers this part: Signing an addendum.");
});

test("a plan that names a stranger gets one repair, and no more", async () => {
  const stranger = plans({ sales: "Sell." });
  const bot = await startBot(db(), {
    model: cast({ triage: inTurn(stranger, techOnly, stranger), tech: findsFilter }),
  });

  expect(await bot.ticket(ACME)).toMatchObject({ status: "answered", specialists: ["tech"] });
  expect(textOf(bot.api.requests[1]?.messages.at(-1))).toContain('no specialist called "sales"');
  expect(await bot.ticket(ACME)).toMatchObject({ status: "escalated", specialists: [], usage: { calls: 2 } });
});

test("outside my scope sends the task to a specialist not yet tried", async () => {
  const model = cast({ triage: plans({ billing: TECH_TASK }), billing: declines, tech: findsFilter });
  const bot = await startBot(db(), { model });

  expect(await bot.ticket(ACME)).toMatchObject({ status: "answered", specialists: ["billing", "tech"] });
});

test("two empty delegations stop the third", async () => {
  const model = cast({ triage: techOnly, billing: declines, tech: declines, legal: declines });
  const bot = await startBot(db(), { model, files: LEGAL });

  const ticket = await bot.ticket(ACME);

  expect(bot.api.requests.map(agentOf)).toEqual(["triage", "tech", "billing"]);
  expect(ticket.events).toContainEqual(
    expect.objectContaining({ type: "DelegationDenied", tasks: [expect.objectContaining({ agent: "legal" })] }),
  );
  expect(ticket.escalation).toMatchObject({ cause: "no_progress" });
});

test("a model that calls tools for ever is stopped after its turns", async () => {
  const searches = () => toolCalls({ name: "search_kb", input: { query: "export" } });
  const bot = await startBot(db(), { model: cast({ triage: techOnly, tech: searches }) });

  const ticket = await bot.ticket(ACME);

  const turns = bot.api.requests.filter((request) => agentOf(request) === "tech");
  expect(turns).toHaveLength(8);
  expect(turns.at(-1)?.tool_choice).toEqual({ type: "none" });
  expect(ticket.escalation?.reason).toContain("used its 8 turns");
});

test("billing cannot read logs, nor tech invoices", async () => {
  const model = cast({
    triage: both,
    billing: inTurn(() => toolCalls({ name: "read_logs", input: { containing: "" } }), findsDuplicate),
    tech: inTurn(() => toolCalls({ name: "get_invoices", input: {} }), findsFilter),
  });
  const bot = await startBot(db(), { model });

  await bot.ticket(ACME);

  const last = (agent: string) => bot.api.requests.findLast((request) => agentOf(request) === agent);
  for (const [agent, secret] of Object.entries({ billing: "exp_7731", tech: "INV-10426" })) {
    expect(textOf(last(agent)?.messages.at(-1))).toContain("denied by policy");
    expect(JSON.stringify(last(agent))).not.toContain(secret);
  }
});

test("a model cannot point a tool at another customer", async () => {
  const peeks = () => toolCalls({ name: "get_invoices", input: { customer: "cus_cobalt" } });
  const model = cast({
    triage: plans({ billing: `${BILLING_TASK} Look at finance@cobalt.example and INV-10408.` }),
    billing: inTurn(peeks, findsDuplicate),
  });
  const bot = await startBot(db(), { model });

  await bot.ticket(ACME);

  expect(textOf(bot.api.requests[2]?.messages.at(-1))).toContain("invalid input");
  expect(JSON.stringify(bot.api.requests)).not.toContain("1,490");
});

test("an invented citation is sent back twice and never reaches the board", async () => {
  const invents = (citation: object) => reports([], { citations: [citation], recommendation: "Exports are free." });
  const tech = inTurn(
    invents({ observation: "o99", quote: "exports are free" }),
    invents({ observation: "o1", quote: "exports are free" }),
  );
  const bot = await startBot(db(), { model: cast({ triage: techOnly, tech }) });

  const ticket = await bot.ticket(ACME);

  expect(bot.api.requests.slice(2).map(({ messages }) => textOf(messages.at(-1)))).toEqual([
    expect.stringContaining('There is no observation "o99"'),
    expect.stringContaining("The quote for o1 is not in that passage"),
  ]);
  expect(ticket).toMatchObject({ status: "escalated", facts: [], answer: null });
  expect(JSON.stringify([ticket.card, ticket.events])).not.toMatch(/exports are free/i);
});

test("a report that is malformed, then invents an amount, can still be put right", async () => {
  const claims = reports(["we refund the smaller charge"], { reply: "We have refunded you $500." });
  const billing = inTurn(() => text("Sure! Here is my report"), claims, findsDuplicate);
  const bot = await startBot(db(), { model: cast({ triage: plans({ billing: BILLING_TASK }), billing }) });

  const ticket = await bot.ticket(ACME);

  expect(textOf(bot.api.requests[3]?.messages.at(-1))).toContain("amount $500");
  expect(ticket.articles).toEqual(["kb-201"]);
  expect(ticket.card).not.toContain("$500");
});

test("a later specialist gets a peer's facts from the blackboard, and nobody gets a peer's conclusions", async () => {
  const model = cast({ triage: both, billing: findsDuplicate, tech: declines, legal: declines });
  const bot = await startBot(db(), { model, files: LEGAL });

  await bot.ticket(ACME);

  const sentTo = (agent: string) => JSON.stringify(bot.api.requests.filter((request) => agentOf(request) === agent));
  expect(sentTo("legal")).toContain("Duplicate charge: INV-10426");
  expect(sentTo("tech")).not.toContain("INV-10426");
  for (const agent of ["tech", "legal"]) expect(sentTo(agent)).not.toMatch(/Refund the \$49|Your old plan|Remedy/);
});

test("specialists that would refund one charge differently are both shown to a person", async () => {
  const refunds = (amount: number) =>
    reports(["INV-10417 of"], { actions: [{ type: "refund", target: "INV-10417", amount }] });
  const files = {
    "specialists/retention.md":
      "---\nscope: Churn.\nkb: billing\ntools: [get_invoices]\n---\nYou are the retention specialist.",
  };
  const triage = plans({ billing: "Refund?", retention: "Refund?" });
  const bot = await startBot(db(), { model: cast({ triage, billing: refunds(149), retention: refunds(100) }), files });

  const ticket = await bot.ticket("billing@acme.example wants $100 back");

  expect(ticket.escalation?.kind).toBe("conflict");
  expect(ticket.card).toContain("Billing: Refund $149.00 on invoice INV-10417");
  expect(ticket.card).toContain("Retention: Refund $100.00 on invoice INV-10417");
  expect(ticket.facts.map(({ specialist }) => specialist)).toEqual(["billing", "retention"]);
});
