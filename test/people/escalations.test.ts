import { describe, expect, test } from "vitest";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { ACME, APPROVERS, DPA, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { toolCalls } from "../support/messages-api/replies.ts";
import {
  agentOf,
  BILLING_TASK,
  cast,
  declines,
  findsFilter,
  inTurn,
  plans,
  reports,
  TECH_TASK,
  textOf,
} from "../support/model.ts";

const db = useDatabase();
const techOnly = plans({ tech: TECH_TASK });
const ESCALATIONS = "slack: { escalations: C0ESCALATE }";
const question = (words: string, ...choices: string[]) => ({ name: "ask_human", input: { question: words, choices } });

type Bot = Awaited<ReturnType<typeof startBot>>;
const copies = ({ slack }: Bot) => slack.messages("C0ESCALATE").map(renderMessage);
const lastTold = ({ api }: Bot, agent: string) =>
  textOf(api.requests.findLast((r) => agentOf(r) === agent)?.messages.at(-1));

describe("a question", () => {
  test("parks its run, across a restart, and the answer becomes a fact from that person", async () => {
    const asks = () => toolCalls({ name: "check_system", input: {} }, question("Which browser is it?"));
    const first = await startBot(db(), { model: cast({ triage: techOnly, tech: asks }), settings: ESCALATIONS });
    const { ts, ...waiting } = await first.ticket(ACME);
    expect(waiting).toMatchObject({ status: "escalated", escalation: { kind: "question" } });
    expect([waiting.thread[1], ...copies(first)]).toEqual(
      Array(2).fill(expect.stringContaining("Tech asks: Which browser")),
    );
    await first.stop();

    const bot = await startBot(db(), { model: cast({ tech: findsFilter }), slack: first.slack });
    const form = await bot.form("answer", { ts, user: "U0LEAD" });
    expect((await form.submit({ answer: " " })).errors).toHaveProperty("answer");
    await form.submit({ answer: "Safari 19" });

    const ticket = await bot.settled(ts);
    expect(lastTold(bot, "tech")).toMatch(/^(\[o\d+\] as above\n)+\[o\d+\] Safari 19$/);
    expect(ticket).toMatchObject({ status: "answered", usage: { calls: 3 } });
    expect(ticket.facts).toContainEqual(expect.objectContaining({ value: "Safari 19", source: "person:U0LEAD" }));
    expect(copies(bot)[0]).toContain("@U0LEAD answered “Safari 19”");
  });

  test("two from one run, answered in reverse order, each get their own answer", async () => {
    const asks = () => toolCalls(question("Which month?"), question("Which format?", "CSV", "Excel"));
    const bot = await startBot(db(), { model: cast({ triage: techOnly, tech: inTurn(asks, findsFilter) }) });
    const { ts } = await bot.ticket(ACME);

    expect((await bot.decide("answer", { ts, showing: "Which format?" }, { answer: "1" })).status).toBe("escalated");
    await bot.decide("answer", { ts, showing: "Which month?" }, { answer: "November" });

    expect(lastTold(bot, "tech")).toMatch(/^\[o\d+\] November\n\[o\d+\] Excel$/);
  });

  test("two from two specialists, answered in reverse order, each reach the one that asked", async () => {
    const model = cast({
      triage: plans({ billing: BILLING_TASK, tech: TECH_TASK }),
      billing: inTurn(() => toolCalls(question("Which card?")), reports(["we refund the smaller charge"])),
      tech: inTurn(() => toolCalls(question("Which month?")), findsFilter),
    });
    const bot = await startBot(db(), { model });
    const { ts, escalations } = await bot.ticket(ACME);

    for (const { reason } of escalations.toReversed())
      await bot.decide("answer", { ts, showing: reason }, { answer: `Re: ${reason}` });

    expect([lastTold(bot, "billing"), lastTold(bot, "tech")]).toEqual([
      expect.stringMatching(/Re: Which card\?$/),
      expect.stringMatching(/Re: Which month\?$/),
    ]);
  });

  test("about which of two accounts is asked once, and the answer binds every tool to it", async () => {
    const bot = await startBot(db());
    const waiting = await bot.ticket(`finance@cobalt.example wrote in: ${ACME}`);
    expect(waiting.thread).toEqual([expect.stringContaining("not checked"), expect.stringContaining("Which account")]);

    const ticket = await bot.decide("answer", { ts: waiting.ts }, { answer: "0" });

    expect(ticket.answer).toMatch(/INV-10426[\s\S]+exp_7731/);
    expect(ticket).toMatchObject({ notChecked: [], escalation: { kind: "approval" } });
  });

  test("cannot be asked for ever, or by a specialist whose file does not allow it", async () => {
    let asked = 0;
    const pesters = () => toolCalls(...Array.from({ length: 4 }, () => question(`Question ${++asked}?`)));
    const files = { "specialists/billing.md": "---\nscope: Money.\n---\nYou are the billing specialist." };
    const triage = plans({ billing: BILLING_TASK, tech: TECH_TASK });
    const bot = await startBot(db(), {
      model: cast({ triage, tech: pesters, billing: inTurn(pesters, declines) }),
      files,
    });

    expect((await bot.ticket(ACME)).escalations).toHaveLength(3);
    expect(lastTold(bot, "billing")).toContain("denied by policy");
  });
});

test("a conflict shows both sides with their sources, and the side that a person chooses goes on", async () => {
  const refunds = (amount: number, article: string) =>
    reports(["INV-10417 of", article], {
      actions: [{ type: "refund", target: "INV-10417", amount }],
      reply: `About $${amount}.`,
    });
  const files = {
    "specialists/retention.md":
      "---\nscope: Churn.\nkb: billing\ntools: [search_kb, get_invoices]\n---\nYou are the retention specialist.",
  };
  const model = cast({
    triage: plans({ billing: "Refund policy?", retention: "Cancel the subscription?" }),
    billing: refunds(149, "We refund duplicate charges"),
    retention: refunds(100, "Cancel your subscription"),
  });
  const bot = await startBot(db(), { model, files, settings: ESCALATIONS });
  const { ts, card } = await bot.ticket("billing@acme.example wants $100 back");
  for (const copy of [card, ...copies(bot)]) {
    expect(copy).toMatch(
      /Billing: Refund \$149\.00.+\nSources: .+kb-202\)\nRetention: Refund \$100\.00.+\nSources: .+kb-207/,
    );
  }

  const ticket = await bot.decide("choose", { ts }, { side: "1" });

  expect(ticket).toMatchObject({ escalation: { kind: "approval" }, actions: [{ amount: 100 }] });
  expect(ticket.draft).toBe("Thanks for writing in.\n\nAbout $100.");
  for (const copy of [ticket.card, copies(bot)[0]]) expect(copy).toContain("@U0AGENT chose “Refund $100.00");
});

describe("a spent budget", () => {
  async function stopped() {
    const tech = inTurn(() => toolCalls({ name: "search_kb", input: { query: "queue" } }), findsFilter);
    const bot = await startBot(db(), {
      model: cast({ triage: techOnly, tech }),
      settings: `limits: { calls: 2 }\n${ESCALATIONS}`,
    });
    return { bot, ...(await bot.ticket(ACME)) };
  }

  test("shows what was spent, and a grant lets the run go on from where it stopped", async () => {
    const { bot, ts, card } = await stopped();
    for (const copy of [card, ...copies(bot)]) expect(copy).toMatch(/used the 2 model calls.+Spent so far: \$0\.0/);
    const form = await bot.form("grant", { ts });
    for (const amount of ["0", "1000"]) expect((await form.submit({ amount })).errors).toHaveProperty("amount");

    await form.submit();

    expect(await bot.settled(ts)).toMatchObject({ status: "answered", usage: { calls: 3 } });
  });

  test("can be taken over instead", async () => {
    const { bot, ts } = await stopped();

    const ticket = await bot.decide("take_over", { ts, user: "U0LEAD" });

    expect(ticket).toMatchObject({ status: "resolved", resolution: { by: "U0LEAD", text: null }, usage: { calls: 2 } });
    expect(copies(bot)[0]).toContain("@U0LEAD took the ticket over");
  });

  test("of delegations lets the refused plan run once granted", async () => {
    const bot = await startBot(db(), { settings: "limits: { delegations: 1 }" });
    const { ts, escalation } = await bot.ticket(ACME);
    expect(escalation).toMatchObject({ kind: "budget", cause: "delegations" });

    expect((await bot.decide("grant", { ts })).articles).toEqual(["kb-201", "kb-101"]);
  });
});

describe("a handover", () => {
  test("shows the ticket and the reason, needs a resolution, and takes the first", async () => {
    const bot = await startBot(db(), { settings: `${APPROVERS}\n${ESCALATIONS}` });
    const { ts } = await bot.ticket(DPA);
    const [agent, lead] = [
      await bot.form("resolve", { ts }),
      await bot.form("resolve", { channel: "C0ESCALATE", user: "U0LEAD" }),
    ];
    expect(agent.text).toMatch(/No article[\s\S]+data processing addendum/);

    expect((await agent.submit({ resolution: "  " })).errors).toHaveProperty("resolution");
    await agent.submit({ resolution: "Sent to legal <!channel>" });
    expect(renderMessage((await lead.submit({ resolution: "Mine" })).view ?? {})).toContain("Resolved by @U0AGENT");

    const ticket = await bot.settled(ts);
    expect(ticket).toMatchObject({ status: "resolved", resolution: { by: "U0AGENT" } });
    for (const copy of [ticket.card, ...copies(bot)]) expect(copy).toMatch(/^[^[]+Sent to legal <!channel>[^[]+$/);
    expect(bot.slack.pings.map(({ target }) => target)).not.toContain("channel");
  });

  test("can be sent to a specialist with a hint", async () => {
    const bot = await startBot(db(), { model: cast({ triage: plans({}, "Unclear"), tech: findsFilter }) });
    const { ts } = await bot.ticket("billing@acme.example says that the file has nothing in it");

    const ticket = await bot.decide("redirect", { ts }, { specialist: "1", hint: "They mean an empty order export" });

    expect(lastTold(bot, "tech")).toMatch(/nothing in it\n\nA colleague's hint: They mean an empty order export/);
    expect(ticket).toMatchObject({ status: "answered", articles: ["kb-101"] });
    expect(ticket.card).toContain("@U0AGENT sent it to tech");
  });

  test("gives someone from another organisation no form", async () => {
    const bot = await startBot(db());
    const { ts } = await bot.ticket(DPA);

    await bot.press("resolve", { ts, user: "U0OUTSIDER", teamId: "T0OTHER", wait: false });

    await expect.poll(async () => (await bot.settled(ts)).events.at(-1)?.type).toBe("DecisionRefused");
    expect(bot.slack.calls.map(({ method }) => method)).not.toContain("views.open");
  });
});
