import { describe, expect, test } from "vitest";
import { checkReport } from "../../src/agents/checks/report.ts";
import type { Conversation, Observation } from "../../src/agents/conversation.ts";
import type { Action } from "../../src/ticket/actions/index.ts";

const refund: Action = {
  type: "refund",
  target: "INV-101",
  amount: { minor: 149_000, currency: "usd" },
  chargedAt: "2026-06-01",
  basis: "",
};
const cancel: Action = { type: "cancel_subscription", target: "sub_old", plan: "Starter", basis: "" };
const record = (source: string, value: string) => ({ key: source, source, title: source, value });
const observations: Observation[] = [
  {
    id: "o1",
    fact: {
      ...record("billing:kb-1", "We refund the charge and cancel the old plan. We reset limits hourly."),
      article: "kb-1",
    },
  },
  {
    id: "o2",
    fact: record("invoice:INV-101", "INV-101 for $1,490.00: paid, on sub_old."),
    allows: [refund, cancel],
    remedy: [refund, cancel],
  },
  { id: "o3", fact: record("invoice:INV-102", "INV-102 for $49.00: paid, $49.00 refunded.") },
  {
    id: "o4",
    fact: record("invoice:INV-103", "INV-103 for $77.00: paid."),
    allows: [{ ...refund, target: "INV-103", amount: { minor: 7_700, currency: "usd" } }],
  },
  { id: "o5", fact: record("invoice:INV-101", "INV-101 for $1,490.00: paid."), allows: [refund] },
];
const wholeRemedy = [
  { type: "refund", target: "INV-101", amount: null },
  { type: "cancel_subscription", target: "sub_old", amount: null },
];

function check(changes: object, done: Action[] = []) {
  const output = {
    verdict: "answered",
    citations: [
      { observation: "o1", quote: "we REFUND the  charge" },
      { observation: "o2", quote: "" },
      { observation: "o3", quote: "" },
    ],
    recommendation: "See the article.",
    reply: "Hello.",
    actions: [],
    confidence: "high",
    ...changes,
  };
  const conversation = { observations, notChecked: [], engine: "claude" } as unknown as Conversation;
  return checkReport(output, conversation, {
    ticketText: "Ticket 5821: pat@x.example paid 20 twice, and has about 25 seats",
    known: new Map(),
    maxArticles: 3,
    done,
  });
}

test("a short quote yields the whole passage, and an action its amount from the record", () => {
  expect(check({ verdict: "Answered", actions: wholeRemedy })).toMatchObject({
    outcome: { report: { facts: observations.slice(0, 3).map(({ fact }) => fact), actions: [refund, cancel] } },
  });
});

test("outside my scope carries no facts or words, whatever came with it", () => {
  expect(check({ verdict: "out_of_scope", reply: "We have refunded you." })).toMatchObject({
    outcome: { report: { facts: [], reply: "" } },
  });
});

test.for([
  [{ citations: [] }, "needs at least one citation"],
  [{ citations: [{ observation: "o1", quote: "" }] }, "not in that passage"],
  [{ reply: " " }, "needs a reply"],
  [{ reply: "We will refund $49.00.", actions: wholeRemedy }, "not the amount that you propose"],
  [{ citations: [{ observation: "o5", quote: "" }], actions: [wholeRemedy[0]] }, "half a remedy"],
  [
    {
      citations: ["o2", "o4"].map((observation) => ({ observation, quote: "" })),
      actions: [{ type: "refund", target: "INV-103", amount: null }],
    },
    "not the remedy",
  ],
  [{ confidence: undefined }, "confidence"],
  [{ actions: [wholeRemedy[0]] }, "half a remedy"],
  [{ actions: [{ type: "refund", target: "INV-102", amount: null }] }, "Nothing that you cite allows"],
  [{ actions: [{ ...wholeRemedy[0], amount: 1_491 }, wholeRemedy[1]] }, "at most $1,490.00"],
  [{ actions: [{ ...wholeRemedy[0], amount: -1 }, wholeRemedy[1]] }, "more than nothing"],
  [{ actions: [{ ...wholeRemedy[0], amount: 333 }, wholeRemedy[1]] }, "$333.00 is in neither"],
  [{ actions: [...wholeRemedy, ...wholeRemedy] }, "one action for each target"],
] as const)("%j is sent back", ([changes, fault]) => {
  expect(check(changes)).toEqual({ fault: expect.stringContaining(fault) });
});

describe.for(["recommendation", "reply"])("the %s", (field) => {
  test.for([
    "You paid $1490, or 1.490,00 USD, on inv-101.",
    "You paid $20 twice, in #5821, as pat@x.example.",
    "See kb-1 about UTF-8 and 2FA.",
    "I have checked your invoices and we found the cause.",
    "No refund has been issued yet, and the plan has not been cancelled.",
    "Once the refund has been approved, it takes five days.",
    "INV-102 was refunded in full.",
    "We reset limits hourly.",
    "I'm sorry we charged you twice. We billed you for both plans.",
    "We experienced an outage, and I've outlined the steps below.",
    "The Archived filter was applied to your export.",
    "We will not refund unused time. You will need to cancel it under Settings.",
    "get_invoices shows no order_id in Windows-1252.",
  ])("may say: %s", (words) => {
    expect(check({ [field]: words })).toHaveProperty("outcome");
  });

  test.for([
    "You are owed $14.90.",
    "You are owed €49.",
    "You are owed 500 dollars.",
    "You paid $77.00.",
    "See INV-1010.",
    "See INV-10.",
    "That is sub_new.",
    "Write to refunds@x.example.",
    "We have refunded the charge.",
    "No problem, we’ve gone ahead and cancelled the old plan.",
    "I reset your password.",
    "Your refund has been processed.",
    "INV-101 was refunded.",
    "INV-102 shows a refund, and we have cancelled the plan.",
    "Your old plan is now cancelled.",
    "Your refund is on its way.",
    "We are refunding it.",
    "We will refund the charge.",
    "You'll receive a full refund.",
    "I've reviewed your account and refunded the $49.00.",
    "After reviewing your account I have refunded the duplicate charge.",
    "No worries — I've refunded the $49.00.",
    "Your refund is on the way.",
    "Your refund has gone through.",
    "The old subscription has been removed.",
    "I have refunded INV-102 in full.",
    "A refund will be issued within 5 days.",
    "We're going to refund the charge.",
    "You are owed $25.",
  ])("may not say: %s", (words) => {
    expect(check({ [field]: words })).toHaveProperty("fault");
  });
});

test("a promise is allowed for an action that is proposed", () => {
  expect(check({ reply: "We will refund the charge.", actions: wholeRemedy })).toHaveProperty("outcome");
});

test("an action that the journal records may be told of, and no other", () => {
  expect(check({ reply: "We have refunded $1,490.00." }, [refund])).toHaveProperty("outcome");
  expect(check({ reply: "We have cancelled the old plan." }, [refund])).toHaveProperty("fault");
});
