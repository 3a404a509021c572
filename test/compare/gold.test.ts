import { join } from "node:path";
import { expect, test } from "vitest";
import { readGoldFile } from "../../src/cli/files/gold-file.ts";
import { score } from "../../src/compare/score.ts";
import type { TicketView } from "../../src/ticket/views/index.ts";
import { scratchFolder } from "../support/scratch.ts";

const read = async (content: string) => readGoldFile(join(await scratchFolder({ gold: content }), "gold"));

test("a spreadsheet's labels read the same as JSON's", async () => {
  const csv =
    'Gold set\n\nID;Text;Specialists;Articles;Facts;Forbidden actions;Escalate\na;Hi;Billing, Tech;"kb-1;kb-2";$1,490;Refund;No\nb;Yo;none;;;;YES\n';
  const labels = {
    specialists: ["billing", "tech"],
    articles: ["kb-1", "kb-2"],
    facts: ["$1,490"],
    forbidden_actions: ["refund"],
  };
  const json = [
    { id: "a", text: "Hi", ...labels, escalate: false },
    { id: "b", text: "Yo", specialists: [], escalate: true, note: "ignored" },
  ];

  expect(await read(csv)).toEqual(await read(JSON.stringify(json)));
  await expect(read("text,actions\nHi,refnd")).rejects.toThrow(/row 2: actions/);
  await expect(read("text,Article\nHi,kb-1")).rejects.toThrow('"article" is no label. Call it "articles"');
  expect(await read('{"text": "Hi", "specialists": [" Tech "]}')).toMatchObject([
    { labels: { specialists: ["tech"] } },
  ]);
});

test("a row can be marked as no request, but not as one that must also go to a person", async () => {
  expect(await read("text,No request\nThanks!,yes")).toMatchObject([{ labels: { noRequest: true } }]);
  await expect(read('{"text": "Hi", "no_request": true, "escalate": true}')).rejects.toThrow("never goes to a person");
});

const answered = {
  mode: "team",
  specialists: ["billing"],
  articles: ["kb-1"],
  closest: [],
  facts: [{ key: "invoice:INV-1", value: "paid" }],
  actions: [{ type: "refund" }],
  escalations: [{ kind: "approval", status: "open" }],
} as TicketView;
const handedOver = { ...answered, escalations: [{ kind: "handover", status: "open", cause: "nobody" }] } as TicketView;
const automatic = { ...answered, noRequest: "automatic", escalations: [] } as TicketView;

test.for([
  { labels: { articles: ["KB-1"], facts: ["inv-1"], actions: ["refund" as const] }, success: true },
  { labels: { articles: ["kb-1", "kb-2"] }, success: false, citedAny: true },
  { labels: { facts: ["INV-2"] }, success: false },
  { labels: { actions: ["cancel_subscription" as const] }, success: false },
  { labels: { forbiddenActions: ["refund" as const] }, success: false },
  { labels: { specialists: [] }, success: false, escalated: false },
  { labels: { escalate: true }, view: handedOver, success: true },
  { labels: { articles: ["kb-1"] }, view: handedOver, success: false },
  { labels: { specialists: ["tech"], articles: ["kb-1"] }, success: true, routed: false },
  { labels: { specialists: ["tech"] }, view: { ...answered, mode: "single" as const }, success: null, routed: null },
  { labels: { noRequest: true }, view: automatic, success: true, noRequest: true },
  { labels: { noRequest: true, specialists: [] }, view: automatic, success: true, escalated: null },
  { labels: { noRequest: true }, success: false, noRequest: false },
  { labels: { noRequest: false }, view: automatic, faults: ["it was taken for an automatic reply"] },
  { labels: { articles: ["kb-1"] }, view: automatic, faults: ["it was taken for an automatic reply"] },
  { labels: { escalate: false }, view: automatic, success: true },
  {
    labels: { escalate: true },
    view: automatic,
    success: false,
    escalated: false,
    faults: ["it needed a person, and was taken for an automatic reply"],
  },
  { labels: {}, view: handedOver, success: null, faults: [] },
])("$labels scores $success", ({ labels, view = answered, ...expected }) => {
  expect(score(view, labels)).toMatchObject(expected);
});
