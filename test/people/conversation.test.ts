import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, inject, test } from "vitest";
import { searcherFor } from "../../src/agents/retrieval.ts";
import { classify, likeliest } from "../../src/agents/routing/classifier.ts";
import { understandByCode } from "../../src/agents/routing/replies.ts";
import { WISH, withRefundsAsOne } from "../../src/agents/routing/wishes.ts";
import { PACKAGE_DIR } from "../../src/common/package.ts";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { listArticles } from "../../src/store/articles.ts";
import { ACME, APPROVERS, DPA, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { json } from "../support/messages-api/replies.ts";
import { agentOf, cast, inTurn, plans, reports, TECH_TASK, textOf } from "../support/model.ts";

const db = useDatabase();
const settings = `${APPROVERS}\nslack: { channels: [C0SUPPORT], escalations: C0ESCALATE }`;

describe.skipIf(!inject("hasModel"))("with the embedding model", () => {
  test("a follow-up is answered below it, a detail changes the facts and not the topic, and any wording takes over", async () => {
    const bot = await startBot(db(), { meaning: true });
    const payment = await bot.ticket("owner@ember.example says that their payment failed");
    const limit = await bot.ticket("We keep getting 429 errors from the API");

    const asked = await bot.reply(payment.ts, "Can they pay by PayPal instead?");
    const corrected = await bot.reply(limit.ts, "Sorry, forgot the email: dev@kestrel.example");

    expect(asked.thread).toEqual([payment.card, expect.stringContaining("kb-204")]);
    expect(corrected).toMatchObject({ customer: { id: "cus_kestrel" }, articles: limit.articles });
    for (const text of ["Actually I'll take it", "<@U0BOT> I'll take it", "I'm on it", "Ich übernehme das"])
      expect((await bot.reply((await bot.ticket(DPA)).ts, text)).status, text).toBe("resolved");
  });

  test("of fresh replies, 0.85 get the right kind, and none that calls a refund off is harmless", async () => {
    const lines = (await readFile(join(PACKAGE_DIR, "training/replies-check.jsonl"), "utf8")).trim().split("\n");
    const searcher = await searcherFor(await (await startBot(db(), { meaning: true })).services.team());
    const read = await Promise.all(
      lines
        .map((line) => JSON.parse(line))
        .map(async (reply) => ({ ...reply, got: await understandByCode(reply, [], searcher) })),
    );
    const isRight = ({ kind, got }: (typeof read)[number]) => kind === got.kind.replace(/retry|rewrite/, "instruction");

    expect(read.filter(isRight).length / read.length).toBeGreaterThanOrEqual(0.85);
    expect(read.filter(({ callsOff, got }) => callsOff && got.isHarmless)).toEqual([]);
  });

  // This goal is not reached: docs/money.md has the figure. The test starts to fail when it is.
  test.fails("of fresh clauses about money, 0.85 get the right wish", async () => {
    const lines = (await readFile(join(PACKAGE_DIR, "training/wishes-check.tsv"), "utf8")).trim().split("\n");
    const rows = lines.map((line) => line.split("\t"));
    const searcher = await searcherFor(await (await startBot(db(), { meaning: true })).services.team());

    const read = await classify(
      WISH,
      rows.map(([, text = ""]) => text),
      searcher,
    );
    const right = read.filter((chances, index) => likeliest(withRefundsAsOne(chances))[0] === rows[index]?.[0]);
    expect(right.length / rows.length).toBeGreaterThanOrEqual(0.85);
  });
});

test("a correction of the account wins over the one that was picked", async () => {
  const bot = await startBot(db());
  const { ts } = await bot.ticket("billing@acme.example or billing@harbor.example was charged twice after upgrading");
  await bot.decide("answer", { ts }, { answer: "0" });

  const ticket = await bot.reply(ts, "Sorry, wrong one. It is billing@harbor.example, not Acme");

  expect(ticket).toMatchObject({ customer: { id: "cus_harbor" }, actions: [{ status: "withdrawn" }, {}] });
  expect((await bot.reply(ts, "Sorry, the customer is actually Dunmore Tea")).thread.at(-1)).toContain("Which account");
  expect((await bot.reply(ts, "Dunmore")).customer?.id).toBe("cus_dunmore");
});

test("a corrected invoice takes the first one's place", async () => {
  const bot = await startBot(db());
  const { ts } = await bot.ticket(
    "billing@harbor.example wants a PDF copy of invoice INV-10381. Also their order export is empty.",
  );

  expect((await bot.reply(ts, "sorry, it is INV-10228")).answer).toContain("INV-10228");
});

test("Claude reads a question and a request for other wording, and code alone reads a thank-you", async () => {
  const reads =
    (kind: string, queries: string[] = []) =>
    () =>
      json({
        replies: [{ kind, bears_on_money: false, open_question: "", choice: "", queries, specialist: "billing" }],
      });
  const model = cast({
    triage: plans({ tech: TECH_TASK }),
    tech: reports(["the status filter is the usual cause"]),
    reader: inTurn(reads("question", ["payment methods PayPal"]), reads("rewrite")),
    billing: reports([], { verdict: "needs_person", reason: "No article says." }),
    composer: ({ messages }) => json({ reply: textOf(messages[0]).includes("auf Deutsch") ? "Hallo." : "Hello." }),
  });
  const bot = await startBot(db(), { model });
  const { ts } = await bot.ticket(TECH_TASK);

  await bot.reply(ts, "Thanks!");
  expect((await bot.reply(ts, "Can they pay in gold?")).thread[1]).toContain("I could not find that. No article says.");
  expect(await bot.reply(ts, "Bitte auf Deutsch")).toMatchObject({ draft: "Hallo.", revision: 1 });
  expect(bot.api.requests.map(agentOf).slice(-3)).toEqual(["reader", "composer", "checker"]);
});

test("a reply under the copy counts, and an open form is shown it before it can approve", async () => {
  const bot = await startBot(db(), { settings });
  const { ts } = await bot.ticket(ACME);
  const form = await bot.form("approve", { ts, user: "U0LEAD" });
  const [copy = expect.unreachable()] = bot.slack.messages("C0ESCALATE");

  await bot.slack.post({
    channel: "C0ESCALATE",
    threadTs: copy.ts,
    text: "<@U0BOT> They use Safari 17 on macOS",
    user: "U0FINANCE",
  });
  await bot.settled(ts);

  expect(renderMessage((await form.submit()).view ?? {})).toMatch(/There is a new reply[\s\S]+Safari 17/);
  expect(bot.slack.thread("C0ESCALATE", copy.ts).at(-1)).toMatchObject({ bot_id: "B0BOT" });
  expect((await bot.decide("approve", { ts, user: "U0LEAD" })).status).toBe("answered");
});

test("a colleague's mention in a shared channel opens the ticket in the escalations channel, and nothing is posted outside", async () => {
  const bot = await startBot(db(), { settings });
  bot.slack.addChannel({ id: "C0PARTNER", extShared: true });
  const outside = await bot.slack.post({ channel: "C0PARTNER", text: ACME });
  const mention = (user: string) =>
    bot.slack.post({ channel: "C0PARTNER", threadTs: outside.ts, text: "<@U0BOT> have a look", user });

  await mention("U0GUEST");
  const { ts } = await mention("U0AGENT");
  await bot.settled(ts, "C0PARTNER");
  await (await bot.form("approve", { channel: "C0ESCALATE", user: "U0LEAD" })).submit();

  expect(await bot.settled(ts, "C0PARTNER")).toMatchObject({ id: "BL-1", status: "answered" });
  expect(renderMessage(bot.slack.messages("C0ESCALATE")[0] ?? {})).toMatch(
    /asked in a shared channel.+\n.+charged twice/,
  );
  expect(bot.slack.messages("C0PARTNER").filter(({ bot_id }) => bot_id)).toEqual([]);
});

test("a mention where there is no ticket makes one, or says how to", async () => {
  const bot = await startBot(db(), { settings });
  const { ts } = await bot.slack.post({ channel: "C0REPORTS", text: "Morning" });

  await bot.slack.post({ channel: "C0REPORTS", threadTs: ts, text: "<@U0BOT>" });
  await bot.slack.post({ channel: "C0REPORTS", threadTs: ts, text: `<@U0BOT> ${TECH_TASK}` });

  expect(bot.slack.ephemerals).toMatchObject([{ text: expect.stringContaining("Mention me with") }]);
  expect((await bot.settled(ts, "C0REPORTS")).card).toContain("kb-101");
});

test("Home follows changes, and keeps a private channel's tickets from others and all tickets from a guest", async () => {
  const bot = await startBot(db(), { settings: APPROVERS });
  bot.slack.addChannel({ id: "C0VIP", private: true, members: ["U0AGENT", "U0FINANCE"] });
  await bot.settled((await bot.slack.post({ channel: "C0VIP", text: DPA })).ts, "C0VIP");
  const refs = async (user: string) => renderMessage(await bot.slack.openHome(user)).match(/BL-\d/g);
  const published = () =>
    JSON.stringify(
      bot.slack.calls.findLast(({ method, args }) => method === "views.publish" && args.user_id === "U0LEAD"),
    );

  expect([await refs("U0FINANCE"), await refs("U0GUEST"), await refs("U0LEAD")]).toEqual([["BL-1"], null, null]);
  await bot.ticket(ACME);

  await expect.poll(published).toMatch(/Waiting for you \(1\).+BL-2/);
  expect(await refs("U0GUEST")).toBeNull();
});

test("a wrong answer is corrected, and an approver saves the correction", async () => {
  const bot = await startBot(db(), { settings: APPROVERS });
  const { ts } = await bot.ticket(TECH_TASK);
  await bot.decide("wrong", { ts }, { reason: "Old advice", correction: "Clear the date range." });

  expect((await bot.form("evidence", { ts })).text).toContain("Old advice");
  expect((await bot.form("save_article", { ts })).text).toContain("Only an approver");
  await bot.decide("save_article", { ts, user: "U0LEAD" }, { specialist: "1", title: "Empty exports" });

  expect(await listArticles(db())).toMatchObject([{ title: "Empty exports", body: "Clear the date range." }]);
});
