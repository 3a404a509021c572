import { expect, test } from "vitest";
import { listArticles, removeArticle } from "../../src/store/articles.ts";
import { withLearnedArticles } from "../../src/work/learning.ts";
import { ACME, APPROVERS, DPA, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { cast, inTurn, plans, reports, textOf } from "../support/model.ts";

const db = useDatabase();
const RESOLUTION = "You can download a countersigned copy under Settings > Legal.";
const SAVE = { resolution: RESOLUTION, specialist: "1", title: "Signing a data processing addendum" };

test("a card's buttons show the evidence, and keep feedback with who gave it", async () => {
  const bot = await startBot(db());
  const { ts } = await bot.ticket(ACME);

  const { text } = await bot.form("evidence", { ts });
  expect(text).toMatch(/Invoice INV-10426\nDuplicate charge.+\nFound by billing · .*\d\d:\d\d/);
  expect(text).toMatch(/\(kb-101\)\nIf your order export is empty[\s\S]+Found by tech/);

  await bot.press("helped", { ts, wait: false });
  await bot.press("helped", { ts, wait: false });
  const form = await bot.form("wrong", { ts, user: "U0LEAD" });
  expect((await form.submit({ reason: " " })).errors).toHaveProperty("reason");
  await form.submit({ reason: "They are on a custom plan" });

  const ticket = await bot.settled(ts);
  expect(ticket.feedback).toMatchObject([
    { by: { id: "U0AGENT" }, helped: true },
    { by: { id: "U0LEAD" }, helped: false, reason: "They are on a custom plan" },
  ]);
  expect(ticket.card).toContain("@U0AGENT found this helpful");
});

test("an approver saves a resolution, and the same question is then answered without a person, until it is removed", async () => {
  const bot = await startBot(db(), { settings: APPROVERS });
  const learning = withLearnedArticles(await bot.services.team(), db());
  const otherWorker = async () => learning((await bot.services.deskState()).articles);
  await otherWorker();
  const { ts } = await bot.ticket(`billing@acme.example asks: ${DPA}`);

  await bot.decide("resolve", { ts, user: "U0LEAD" }, SAVE);

  expect(await listArticles(db())).toMatchObject([
    { specialist: "tech", by: { id: "U0LEAD" }, question: `asks: ${DPA}` },
  ]);
  expect((await otherWorker()).library.words.search("addendum")[0]?.article.id).toBe("learned-1");
  const again = await bot.ticket("Could you sign a data processing addendum for us?");
  expect(again).toMatchObject({ status: "answered", specialists: ["tech"], articles: ["learned-1"], escalations: [] });
  expect(again.card).toMatch(/Signing a data processing addendum, saved by lee \(learned-1\)[\s\S]+Settings > Legal/);

  await removeArticle(db(), "learned-1");
  expect((await bot.ticket(DPA)).status).toBe("escalated");
});

test("Claude's triage is told of a saved answer, which no specialist's scope mentions", async () => {
  const model = cast({
    triage: inTurn(plans({}), plans({ tech: DPA })),
    tech: reports([SAVE.resolution.split(/[.,]/)[0] ?? ""]),
  });
  const bot = await startBot(db(), { settings: APPROVERS, model });
  await bot.decide("resolve", { ts: (await bot.ticket(DPA)).ts, user: "U0LEAD" }, SAVE);

  expect((await bot.ticket(DPA)).articles).toEqual(["learned-1"]);
  expect(textOf(bot.api.requests[1]?.messages[0])).toContain("tech also covers: Signing a data processing addendum");
});
