import { expect, inject, test, vi } from "vitest";
import { DAY_MS, formatDay } from "../../src/common/dates.ts";
import { noteDeletion } from "../../src/store/ticket-index.ts";
import { account, paid } from "../connectors/open.ts";
import { ACME, APPROVERS, type BotOptions, CHANNEL, startBot } from "../support/bot.ts";
import { hoursPass } from "../support/clock.ts";
import { useDatabase } from "../support/database.ts";
import type { AccountFile } from "../support/stripe/objects.ts";
import { startStripe } from "../support/stripe/server.ts";

const db = useDatabase();
const LEAD = "U0LEAD";
const files = { "backline.yaml": `connectors: { billing: stripe, status: sample }\n${APPROVERS}` };

async function onStripe(accounts?: AccountFile[], options: BotOptions = {}) {
  const stripe = await startStripe(accounts);
  const bot = await startBot(db(), { files, access: { stripe: stripe.access }, ...options });
  return { stripe, bot, approve: (ts: string, values = {}) => bot.decide("approve", { ts, user: LEAD }, values) };
}

test.for([
  ["Refund this please: INV-10381", "POST /v1/refunds", "We have refunded $149.00 on invoice INV-10381"],
  ["dev@kestrel.example: please refund $50 of INV-10390", "POST /v1/refunds", "We have refunded $50.00"],
  ["Please give ops@juniper.example a $20 goodwill credit", "POST /v1/customers", "added a credit of $20.00"],
  ["it@lumen.example: are we owed a service credit for the outage?", "POST /v1/customers", "a credit of $49.90"],
  [
    "billing@harbor.example wants to cancel at the end of the period. Do not cut them off now",
    "POST /v1/subscriptions",
    "so it does not renew",
  ],
  [
    "hello@dunmore.example: please cancel their subscription immediately",
    "DELETE /v1/subscriptions",
    "cancelled your Growth",
  ],
] as const)("“%s” is proposed, and done once on Stripe though its response is lost", async ([text, write, draft]) => {
  const { stripe, bot, approve } = await onStripe();
  stripe.fail(write, "lost", 1);

  const ticket = await approve((await bot.ticket(text)).ts);

  expect(ticket).toMatchObject({ status: "answered", actions: [{ status: "succeeded" }] });
  expect(ticket.draft).toContain(draft);
  expect(stripe.calls.filter(({ method }) => method !== "GET")).toHaveLength(1);
});

test("a pending refund is followed until it settles, and a person is told when it fails later", async () => {
  const { stripe, bot, approve } = await onStripe();
  stripe.behaviour.refundStatus = "pending";
  const { ts } = await bot.ticket("Refund this please: INV-10381");
  const after = async (status: "succeeded" | "failed") => {
    stripe.settleRefunds(status);
    hoursPass(2);
    await bot.services.tickets.submit(1, { type: "Tick" });
    return bot.settled(ts);
  };

  expect((await approve(ts)).card).toContain("still pending");
  expect(await after("succeeded")).toMatchObject({ status: "answered", actions: [{ status: "succeeded" }] });
  const failed = await after("failed");

  expect(failed).toMatchObject({ escalation: { cause: "action_failed" }, draft: null });
  expect(failed.thread.at(-1)).toMatch(/@U0LEAD[\s\S]+has since failed/);
});

test("the thread is read before paying, so a reply that Slack never delivered stops the refund", async () => {
  const { stripe, bot, approve } = await onStripe();
  const { ts } = await bot.ticket(ACME);
  const before = (await bot.services.tickets.load(1)) ?? expect.unreachable();
  vi.spyOn(bot.services.tickets, "submit").mockResolvedValueOnce({ id: 1, before, ticket: before, events: [] });
  await bot.slack.post({ threadTs: ts, text: "Do NOT refund, they filed a chargeback" });

  const ticket = await approve(ts);

  expect(ticket.events).toContainEqual(expect.objectContaining({ type: "RemedyEnded", ending: "withdrawn" }));
  expect(stripe.newRefunds()).toEqual([]);
});

test("a deletion that overtakes its post keeps it from becoming a ticket", async () => {
  const bot = await startBot(db());
  const post = { type: "message", channel: CHANNEL, ts: `${Math.floor(Date.now() / 1_000)}.000001` };

  await bot.slack.deliver({ ...post, subtype: "message_deleted", deleted_ts: post.ts });
  await bot.slack.deliver({ ...post, user: "U0AGENT", text: ACME });

  expect(await bot.tickets()).toEqual([]);
});

test("a deletion that comes while its post is being stored, and so finds no ticket, still cancels it", async () => {
  const bot = await startBot(db());
  const { open } = bot.services.tickets;
  const ts = `${Math.floor(Date.now() / 1_000)}.000001`;
  vi.spyOn(bot.services.tickets, "open").mockImplementationOnce((arrival) =>
    open(arrival).finally(() => noteDeletion(db(), { channel: CHANNEL, ts })),
  );

  await bot.slack.post({ ts, text: ACME });

  expect(await bot.settled(ts)).toMatchObject({ status: "cancelled" });
});

test("a reply that overtakes its post is heard", async () => {
  const bot = await startBot(db());
  vi.spyOn(bot.services.tickets, "open").mockResolvedValueOnce(undefined);
  const { ts } = await bot.slack.post({ text: ACME });

  await bot.slack.post({ threadTs: ts, text: "Do NOT refund, they filed a chargeback" });
  await bot.slack.deliver({ type: "message", channel: CHANNEL, ts, user: "U0AGENT", text: ACME });

  expect(await bot.tickets()).toHaveLength(1);
  expect((await bot.services.tickets.load(1))?.followUps).toMatchObject([
    { text: expect.stringContaining("chargeback") },
  ]);
});

test("a lead's instruction leaves only the refund, and afterwards the card shows the account as it is", async () => {
  const bot = await startBot(db(), { settings: APPROVERS });
  const { ts } = await bot.ticket(ACME);

  const changed = await bot.reply(ts, "Only do the refund, don't cancel", LEAD);
  const done = await bot.decide("approve", { ts, user: LEAD });

  expect(changed.actions.filter(({ status }) => status === "proposed")).toMatchObject([{ type: "refund" }]);
  expect(done.card).toContain("$49.00 refunded");
  expect(done.card).not.toContain("Duplicate charge:");
});

test("the approver is warned of a rejection on an earlier ticket, and reads its reason in the form", async () => {
  const bot = await startBot(db(), { settings: APPROVERS });
  await bot.decide("reject", { ts: (await bot.ticket(ACME)).ts, user: LEAD }, { reason: "They used both plans." });

  const { ts, thread } = await bot.ticket(ACME);

  expect(thread[1]).toMatch(/:warning: Refund \$49\.00.+rejected \(BL-1/);
  expect((await bot.form("approve", { ts, user: LEAD })).text).toContain("They used both plans.");
});

test("on a read-only desk, a refund that is cited another way on a second ticket points to the first", async () => {
  const stripe = await startStripe();
  const bot = await startBot(db(), { files, access: { stripe: { ...stripe.access, writeKey: undefined } } });
  const [first, second] = [await bot.ticket(ACME), await bot.ticket("Refund this please: INV-10426")];

  await bot.decide("approve", { ts: first.ts, user: LEAD });

  expect((await bot.decide("approve", { ts: second.ts, user: LEAD })).card).toContain("already approved on BL-1");
});

test("an agent proposes the unused days of a charge, worked out by code, and cannot pass what the record allows", async () => {
  const { stripe, bot, approve } = await onStripe();
  const { ts } = await bot.ticket("billing@harbor.example asks where to download their invoice");
  const form = await bot.form("propose", { ts });
  const values = { kind: "refund", record: "INV-10381", reason: "They have left." };

  expect((await form.submit({ ...values, amount: "149.01" })).errors?.amount).toContain("up to $149.00");
  await form.submit({ ...values, prorate: "0" });

  expect((await bot.settled(ts)).thread.at(-1)).toMatch(/\$149\.00 × 2\d \/ 3\d = /);
  await approve(ts);
  expect(stripe.newRefunds()[0]?.amount).toBeLessThan(14_900);
});

test("a duplicate with an open dispute goes to a person, with no draft", async () => {
  const { stripe, bot } = await onStripe();
  Object.assign(stripe.objects.charges.find(({ id }) => id === "ch_INV10426") ?? {}, { disputed: true });

  const ticket = await bot.ticket("billing@acme.example was charged twice after upgrading");

  expect(ticket).toMatchObject({ status: "escalated", actions: [], draft: null });
  expect(ticket.card).toContain("disputed");
});

test.for([
  ["billing@harbor.example asks if they were billed twice", "found no duplicate charge", /we refund/i],
  ["maya@indigo.example: are we owed a service credit for the outage?", "the account is on Starter", /10%/],
] as const)("“%s” gets a draft that says no, and why", async ([text, why, remedy]) => {
  const { draft } = await (await startBot(db())).ticket(text);

  expect(draft).toContain(why);
  expect(draft).not.toMatch(remedy);
});

const monthly = (id: string, plan: string, amount: number, started: string) => {
  return { id, plan, amount, started, status: "active", currency: "usd", interval: "month", renews: "in 20 days" };
};
const twoPlans = (first: string, second: string, amounts: [number, number], currency = "usd") => ({
  subscriptions: [
    monthly("sub_1", first, amounts[0], "200 days ago"),
    monthly("sub_2", second, amounts[1], "4 days ago"),
  ].map((one) => ({ ...one, currency })),
  invoices: amounts.map((amount, n) => paid(`INV-10${n}`, { subscription: `sub_${n + 1}`, amount, currency })),
});

test.for([
  {
    is: "two products",
    records: twoPlans("Starter", "Priority support", [49, 99]),
    card: "different products",
    actions: [],
  },
  { is: "unknown", records: twoPlans("Basic", "Pro", [49, 99]), card: "Possible overlap", actions: [] },
  {
    is: "one plan twice",
    records: twoPlans("Growth", "Growth", [149, 149]),
    card: "Duplicate",
    actions: ["INV-101", "sub_2"],
  },
  {
    is: "one order twice",
    records: { invoices: [paid("INV-100", { date: "47 hours ago" }), paid("INV-101")] },
    card: "Duplicate",
    actions: ["INV-100"],
  },
])("two charges that are $is", async ({ records, card, actions }) => {
  const { bot } = await onStripe(account(records));

  const ticket = await bot.ticket("one@one.example was charged twice");

  expect(ticket.card).toContain(card);
  expect(ticket.actions.map(({ target }) => target)).toEqual(actions);
});

test("dates follow the desk's zone, and an amount with a thousands mark is refused", async () => {
  const records = twoPlans("Starter", "Growth", [2_400, 4_900], "eur");
  const night = new Date(new Date().setUTCHours(-22));
  for (const invoice of records.invoices) invoice.date = night.toISOString();
  const settings = `connectors: { billing: stripe }\ntimeZone: America/Los_Angeles\napprovers: [{ users: [${LEAD}] }]`;
  const { bot } = await onStripe(account(records), { files: { "backline.yaml": settings } });

  const { ts, draft } = await bot.ticket("one@one.example was charged twice");
  const form = await bot.form("approve", { ts, user: LEAD });

  expect(draft).toContain(`on ${formatDay(new Date(night.getTime() - DAY_MS), "UTC")} (INV-100)`);
  expect((await form.submit({ amount_1: "1.200" })).errors?.amount_1).toContain("too many decimals");
});

test("a request that leaves the amount or the date in doubt, or that the account does not allow, goes to a person", async () => {
  const bot = await startBot(db(), { meaning: inject("hasModel") });

  for (const text of [
    "Please refund half of INV-10354",
    "Please refund INV-10354 and INV-10255",
    "Please refund INV-10336",
    "Please give maya@indigo.example a $200 credit",
    "ap@kestrel.example: please cancel their subscription on 1 March",
    "sam@gable.example: are we owed a service credit for the outage?",
  ])
    expect(await bot.ticket(text), text).toMatchObject({ status: "escalated", actions: [], draft: null });
  for (const text of ["Refund this please: INV-10363", "Please give ops@juniper.example a $20 goodwill credit"])
    expect((await bot.ticket(text)).actions, text).toHaveLength(1);
});
