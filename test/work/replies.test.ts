import { expect, test } from "vitest";
import { ACME, APPROVERS, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { apiError, json, stop } from "../support/messages-api/replies.ts";
import type { MessagesRequest } from "../support/messages-api/server.ts";
import {
  agentOf,
  BILLING_TASK,
  cast,
  findsDuplicate,
  findsFilter,
  findsNoFault,
  inTurn,
  plans,
  reports,
  TECH_TASK,
  textOf,
} from "../support/model.ts";

const db = useDatabase();
const both = plans({ billing: BILLING_TASK, tech: TECH_TASK });
const techOnly = plans({ tech: TECH_TASK });
const FILTER = "the status filter is the usual cause";

type Bot = Awaited<ReturnType<typeof startBot>>;
const asked = ({ api }: Bot, agent: string) => api.requests.filter((request) => agentOf(request) === agent);
const objects = (statement: string) => () =>
  json({ unsupported: [{ statement, problem: "No source says so.", in: "draft" }], translation: "" });
/** Writes down what it was told became of the actions. */
const echoesActions = ({ messages }: MessagesRequest) =>
  json({ reply: `Hello. ${/<actions>\n(.*)\n<\/actions>/s.exec(textOf(messages[0]))?.[1]}` });

test("a specialist is told the company, its voice, the whole ticket, its own part and who has the rest", async () => {
  const settings = "company: { name: Tallyhouse, voice: Dry and exact. }";
  const bot = await startBot(db(), {
    model: cast({ triage: both, billing: findsDuplicate, tech: findsFilter }),
    settings,
  });

  await bot.ticket(ACME);

  const [request] = asked(bot, "tech");
  expect(JSON.stringify(request?.system)).toMatch(/Tallyhouse.+Dry and exact/);
  expect(textOf(request?.messages[0])).toContain(
    `<ticket>\n${ACME}\n</ticket>\n<your_task>\n${TECH_TASK}\n</your_task>\n<colleagues_have>\nbilling: ${BILLING_TASK}`,
  );
});

test.for([
  ["approve", { amount_1: "20", reason: "They used some." }, /Refund \$20\.00 on invoice INV-10426: done/],
  ["reject", { reason: "They used both plans." }, /Refund \$49\.00 on invoice INV-10426: rejected/],
] as const)("the reply is composed again when a lead presses %s", async ([button, values, told]) => {
  const model = cast({ triage: both, billing: findsDuplicate, tech: findsFilter, composer: echoesActions });
  const bot = await startBot(db(), { model, settings: APPROVERS });
  const { ts, draft } = await bot.ticket(ACME);

  const decided = await bot.decide(button, { ts, user: "U0LEAD" }, values);

  expect(draft).toMatch(/^Hello\. - Refund \$49\.00 on invoice INV-10426: proposed/);
  expect(decided.draft).toMatch(told);
  expect(asked(bot, "composer")).toHaveLength(2);
});

test("a composed reply passes the same checks, and the parts are joined if it never does", async () => {
  const composer = () => json({ reply: "Pay at https://evil.test/pay." });
  const bot = await startBot(db(), {
    model: cast({ triage: both, billing: findsDuplicate, tech: findsFilter, composer }),
  });

  const { draft, card } = await bot.ticket(ACME);

  expect(draft).toMatch(/old plan was still active.+Set Status to All/s);
  expect(card).toContain("its parts are only joined");
  expect(card).not.toContain("evil.test");
});

test("the checker sees the sources and the words alone, and what it lists goes back to the author", async () => {
  const tech = inTurn(reports([FILTER], { reply: "Ich habe es repariert." }), findsFilter);
  const checker = inTurn(objects("Ich habe es repariert."), findsNoFault);
  const bot = await startBot(db(), { model: cast({ triage: techOnly, tech, checker }) });

  const { draft } = await bot.ticket(ACME);

  const shown = textOf(asked(bot, "checker")[0]?.messages[0]);
  expect(shown).toContain(FILTER);
  expect(shown).not.toContain("exp_7731");
  expect(textOf(asked(bot, "tech")[1]?.messages.at(-1))).toContain('no support for "Ich habe es repariert."');
  expect(draft).toContain("Set Status to All");
});

test("words that never pass leave a handover with the findings and none of the words", async () => {
  const bot = await startBot(db(), {
    model: cast({ triage: techOnly, tech: findsFilter, checker: objects("Set Status") }),
  });

  const ticket = await bot.ticket(ACME);

  expect(ticket).toMatchObject({ status: "escalated", articles: ["kb-101"], draft: null, partialDraft: null });
  expect(ticket.card).not.toContain("Set Status to All and run");
});

test.for([
  ["refuses", () => stop("refusal")],
  ["cannot be had", () => apiError(404)],
] as const)("when the checker %s, the draft says that it was not checked", async ([, checker]) => {
  const bot = await startBot(db(), { model: cast({ triage: techOnly, tech: findsFilter, checker }) });

  const { draft, card } = await bot.ticket(ACME);

  expect(draft).toContain("Set Status to All");
  expect(card).toContain("could not be checked against its sources");
});

test("a foreign draft opens in its own language, and comes with a translation", async () => {
  const tech = reports([FILTER], { greeting: "Guten Tag,", reply: "Bitte prüfen Sie den Filter." });
  const checker = () => json({ unsupported: [], translation: "Please check the filter." });
  const bot = await startBot(db(), { model: cast({ triage: techOnly, tech, checker }) });

  const { draft, translation, card } = await bot.ticket("Mein Export ist leer.");

  expect(draft).toBe("Guten Tag,\n\nBitte prüfen Sie den Filter.");
  expect(translation).toBe("Please check the filter.");
  expect(card).toMatch(/Translation.+not to send\n.+Please check the filter/);
});

test("a handover keeps the part that is ready and the real reason", async () => {
  const billing = reports(["INV-10417 of"], { verdict: "needs_person", reason: "No article covers this.", reply: "" });
  const bot = await startBot(db(), { model: cast({ triage: both, billing, tech: findsFilter }) });

  expect(await bot.ticket(ACME)).toMatchObject({
    escalation: { reason: "Billing: No article covers this." },
    draft: null,
    partialDraft: expect.stringContaining("Set Status to All"),
  });
});

test("a vague ticket gets a question to send back", async () => {
  const triage = () => json({ tasks: [], ask_customer: "Which page is it?" });
  const bot = await startBot(db(), { model: cast({ triage }) });

  expect((await bot.ticket("its doing it again")).card).toMatch(/Question to send back.*\n.+Which page is it\?/);
});

test.for([
  ["stays on the small model", TECH_TASK, reports([FILTER]), ["haiku-5-5"]],
  ["moves up after a send-back", TECH_TASK, reports([FILTER], { reply: "Wait 99 days." }), ["haiku-5-5", "sonnet-5-6"]],
  ["moves up on low confidence", TECH_TASK, reports([FILTER], { confidence: "low" }), ["haiku-5-5", "sonnet-5-6"]],
  ["starts high with an account", ACME, reports([FILTER]), ["sonnet-5-6"]],
  ["starts high with money", `${TECH_TASK} It cost them $40.`, reports([FILTER]), ["sonnet-5-6"]],
] as const)("a how-to task %s", async ([, text, first, models]) => {
  const triage = () => json({ tasks: [{ prompt: TECH_TASK, agent: "tech", how_to: true }] });
  const bot = await startBot(db(), { model: cast({ triage, tech: inTurn(first, reports([FILTER])) }) });

  expect((await bot.ticket(text)).status).toBe("answered");
  expect(asked(bot, "tech").map(({ model }) => model.replace("claude-", ""))).toEqual(models);
});
