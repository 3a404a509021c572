import { expect, test } from "vitest";
import { checkReport } from "../../src/agents/checks/report.ts";
import type { Conversation } from "../../src/agents/conversation.ts";
import { describeObservation } from "../../src/agents/roles/prompts.ts";
import type { Fact } from "../../src/ticket/facts/index.ts";
import { startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { writeFiles } from "../support/scratch.ts";

const db = useDatabase();

const SHARED = "Refunds go back to the card that paid.";
const article = (id: string, value: string): Fact => ({ key: id, source: id, title: id, article: id, value });
const secret: Fact = {
  ...article("Goodwill", `${SHARED} Offer a free month to anyone who threatens to leave.`),
  url: "https://wiki.example/goodwill",
  internal: true,
};
const open = { id: "o1", fact: article("Refunds", SHARED) };

function check(reply: string, { fromPeer = false } = {}) {
  const citations = [{ observation: "o1", quote: "Refunds go back to the card" }];
  const output = { verdict: "answered", citations, recommendation: secret.value, reply, confidence: "high" };
  const observations = fromPeer ? [open] : [open, { id: "o2", fact: secret }];
  const known = new Map(fromPeer ? [[secret.key, [{ ...secret, support: [] }]]] : []);
  const conversation = { observations, notChecked: [], engine: "claude" } as unknown as Conversation;
  return checkReport(output, conversation, { ticketText: "", known, done: [], now: new Date(), maxArticles: 3 });
}

test("the model is told which articles are internal", () => {
  expect(describeObservation({ id: "o2", fact: secret })).toContain("internal");
  expect(describeObservation(open)).not.toContain("internal");
});

test.for([
  ["its words, though it is not cited", "Good news: a FREE month, to anyone who asks.", false],
  ["its words, learnt from a peer", "A free month to anyone who asks.", true],
  ["its address", "See https://wiki.example/goodwill.", false],
] as const)("a reply is sent back for repeating %s", ([, reply, fromPeer]) => {
  expect(check(reply, { fromPeer }).faults).toContainEqual(expect.stringContaining('internal article "Goodwill"'));
});

test("the recommendation may repeat it, and the reply what a public article also says", () => {
  expect(check(SHARED).faults).toEqual([]);
});

test("an article that turns internal while the bot runs informs the findings, and leaves the draft", async () => {
  const text =
    "# Goodwill vouchers after an outage\n\nOffer a goodwill voucher after an outage if they threaten to leave.";
  const question = "Can we offer a goodwill voucher after the outage?";
  const bot = await startBot(db(), { files: { "kb/billing/goodwill.md": text } });
  expect((await bot.ticket(question)).draft).toContain("threaten to leave");

  await writeFiles(bot.dir, { "kb/billing/goodwill.md": `---\ninternal: true\n---\n${text}`, "kb/tech/bad.json": "{" });
  await expect.poll(() => bot.services.team().then(() => bot.logs.join(""))).toContain("bad.json is not valid JSON");

  expect(await bot.ticket(question)).toMatchObject({
    status: "escalated",
    draft: null,
    answer: expect.stringMatching(/threaten to leave.+goodwill, internal/),
  });
});
