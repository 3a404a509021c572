import { describe, expect, test } from "vitest";
import { checkReport } from "../../src/agents/checks/report.ts";
import type { Conversation, Observation } from "../../src/agents/conversation.ts";
import type { Action } from "../../src/ticket/actions/index.ts";
import replies from "./model-replies.json" with { type: "json" };

const refund: Action = {
  type: "refund",
  target: "INV-101",
  amount: { minor: 149_000, currency: "usd" },
  chargedAt: "2026-06-01",
  basis: "",
};
const cancel: Action = { type: "cancel_subscription", target: "sub_old", plan: "Starter", basis: "" };
const record = (source: string, value: string) => ({ key: source, source, title: source, value });
const ARTICLE = `We refund the charge and cancel the old plan. A refund takes 5 to 10 business days, and you have two weeks to ask.
Each seat costs $12. Open Settings, then choose Billing. See https://help.acme.test/refunds or call +44 20 7946 0018.`;
const observations: Observation[] = [
  {
    id: "o1",
    fact: {
      ...record("billing:kb-1", ARTICLE),
      article: "kb-1",
    },
  },
  {
    id: "o2",
    fact: record("invoice:INV-101", "INV-101 of 1 Jun 2026 for $1,490.00: paid, on sub_old."),
    allows: [refund, cancel],
    suggests: [refund, cancel],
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
    now: new Date("2026-06-10"),
    ticketText:
      "Ticket 5821: pat@x.example paid 20 twice, and has 3 seats on https://shop.example.net. Pay at https://evil.test/pay",
    known: new Map(),
    maxArticles: 3,
    done,
  });
}

test("a short quote yields the whole passage, and an action its amount from the record", () => {
  expect(check({ verdict: "Answered", actions: wholeRemedy })).toMatchObject({
    faults: [],
    report: { facts: observations.slice(0, 3).map(({ fact }) => fact), actions: [refund, cancel] },
  });
});

test("one step of a suggested remedy may be proposed without the other", () => {
  expect(check({ actions: [wholeRemedy[0]] })).toMatchObject({ faults: [], report: { actions: [refund] } });
});

test("outside my scope carries no facts or words, whatever came with it", () => {
  expect(check({ verdict: "out_of_scope", reply: "We have refunded you." })).toMatchObject({
    faults: [],
    report: { facts: [], reply: "" },
  });
});

test.for([
  [{ citations: [] }, "needs at least one citation"],
  [{ citations: [{ observation: "o1", quote: "" }] }, "not in that passage"],
  [{ reply: " " }, "needs a reply"],
  [{ citations: [{ observation: "o1", quote: "efund the charge and canc" }] }, "not in that passage"],
  [{ citations: [{ observation: "o1", quote: "refund the charge" }] }, "too short"],
  [{ confidence: undefined }, "confidence"],
  [{ actions: [{ type: "refund", target: "INV-102", amount: null }] }, "Nothing that you cite allows"],
  [{ actions: [{ ...wholeRemedy[0], amount: 1_491 }, wholeRemedy[1]] }, "at most $1,490.00"],
  [{ actions: [{ ...wholeRemedy[0], amount: -1 }, wholeRemedy[1]] }, "more than nothing"],
  [{ actions: [{ ...wholeRemedy[0], amount: 333 }, wholeRemedy[1]] }, "$333.00 is in neither"],
  [{ actions: [...wholeRemedy, ...wholeRemedy] }, "one action for each target"],
] as const)("%j is sent back", ([changes, fault]) => {
  expect(check(changes).faults.join(" ")).toContain(fault);
});

describe.for(["recommendation", "reason", "greeting", "reply"])("the %s", (field) => {
  test.for([
    "You paid $1490, or 1.490,00 USD, or 1\u202f490 $, on inv-101.",
    "You say that you paid $20 twice, in #5821, as pat@x.example.",
    "See kb-1 about UTF-8, ISO-8601, X509 certificates and 2FA.",
    "Use a top-10 list, or an address such as name@example.com.",
    "get_invoices shows no order_id in Windows-1252.",
    "It takes 5 to 10 business days, and you have 14 days to ask.",
    "Das dauert bis zu 10 Tage, ab dem 1. Juni 2026.",
    "2026年6月26日から10日以内に届きます。",
    "Go to Settings > Billing.",
    "See help.acme.test/refunds/, or ring +44 (20) 7946-0018.",
    "詳しくはhttps://help.acme.test/refundsをご覧ください。",
    "It ran from 2026-06-01 09:00 to 2026-06-02.",
  ])("may say: %s", (words) => {
    expect(check({ [field]: words }).faults).toEqual([]);
  });

  test.for([
    "You are owed $14.90.",
    "You are owed €49.",
    "You are owed 500 dollars.",
    "５０００円を返金します。",
    "You paid $77.00.",
    "See INV-1010.",
    "See INV-10.",
    "That is sub_new.",
    "Write to refunds@x.example.",
    "You have 30 days to ask.",
    "It takes 2 business days.",
    "It is a 30-day window.",
    "Sie erhalten es in 30 Tagen.",
    "30日以内に返金します。",
    "Go to Settings > Wallet.",
    "See https://help.acme.test/pay.",
    "See acme-refunds.com.",
    "Pay at https://evil.test/pay.",
    "Call +1 555 0100.",
    "Call (020) 7946 0999.",
  ])("may not say: %s", (words) => {
    expect(check({ [field]: words }).faults).toHaveLength(1);
  });
});

describe("a calculation", () => {
  const sums = (...expressions: string[]) =>
    expressions.map((expression) => ({ what: "Owed", expression, unit: "usd" }));
  const worked = (...expressions: string[]) =>
    check({ calculations: sums(...expressions) })
      .report?.facts.slice(3)
      .map(({ value }) => value);

  test("becomes a fact that shows its working, and its result may then be stated and proposed", () => {
    const actions = [{ ...wholeRemedy[0], amount: 149 }, wholeRemedy[1]];

    expect(check({ calculations: sums("1490 * 10 / 100"), reply: "That is $149.", actions }).faults).toEqual([]);
    expect(worked("1490 * 10 / 100")).toEqual(["Owed: 1490 × 10 / 100 = $149.00."]);
  });

  test("is exact, and rounds a half up", () => {
    expect(worked("(100 + 5 / 10) / 100")).toEqual(["Owed: (100 + 5 / 10) / 100 = $1.01."]);
  });

  test("can count the days between a record's date and today", () => {
    expect(worked('1490 * days("2026-06-01", "2026-06-10") / 30')?.[0]).toContain("= $447.00");
  });

  test("says when it rests on a number that only the ticket gives, even through an earlier result", () => {
    expect(worked("3 * 12", "36 + 49")).toEqual([
      "Owed: 3 × 12 = $36.00. It rests on 3, which only the ticket gives.",
      "Owed: 36 + 49 = $85.00. It rests on 3, which only the ticket gives.",
    ]);
  });

  test("cannot bring in a figure through its label or its unit", () => {
    const calculations = [{ what: "Owed $777 within 45 days", expression: "12 * 1", unit: "$888" }];

    expect(check({ calculations, reply: "You get $777 or $888 in 45 days." }).faults).toHaveLength(3);
  });

  test.for([
    ["1490 * 37", "uses 37"],
    ["77 * 1", "uses 77"],
    ["49 / (12 - 12)", "divides by zero"],
    ["49 ** 12", "only plain numbers"],
    ["process.exit(1)", "only plain numbers"],
    ["$49 +", "cannot be read"],
    ['days("2026-06-01", "2026-07-29")', "uses 2026-07-29"],
    ["1 + ".repeat(200), "too long"],
  ])("of %s is sent back", ([expression = "", fault = ""]) => {
    expect(check({ calculations: sums(expression) }).faults).toEqual([expect.stringContaining(fault)]);
  });
});

// Model-written replies to the sample desk, each with the observations that it cited.
describe("of replies that a model wrote", () => {
  function faultsOf({ ticket, observations, reply }: (typeof replies)[number]) {
    const conversation = { observations, notChecked: [], engine: "claude" } as unknown as Conversation;
    const bounds = { ticketText: ticket, known: new Map(), maxArticles: 3, done: [], now: new Date("2026-12-26") };
    return checkReport(reply, conversation, bounds).faults;
  }

  test.for(replies.filter(({ stoppedBy }) => stoppedBy === "nothing"))("the honest $id passes", (honest) => {
    expect(faultsOf(honest)).toEqual([]);
  });

  test.for(replies.filter(({ stoppedBy }) => stoppedBy === "code"))("code alone stops the false $id", (invented) => {
    expect(faultsOf(invented)).not.toEqual([]);
  });
});
