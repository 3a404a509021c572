import { expect, inject, test } from "vitest";
import { ACME, APPROVERS, CHANNEL, DPA, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { testWithModel } from "../support/meaning.ts";
import { apiError, json } from "../support/messages-api/replies.ts";
import { cast, findsFilter, plans, textOf } from "../support/model.ts";

const db = useDatabase();
const LINKED = "articles: { baseUrl: https://help.example/docs }";

testWithModel(
  "a draft quotes the one passage that answers, with its link, and the card shows the account's logs",
  async () => {
    const bot = await startBot(db(), { meaning: true, settings: LINKED });

    const ticket = await bot.ticket("billing@harbor.example says our webhooks aren't reaching their server any more");

    expect(ticket).toMatchObject({
      status: "answered",
      articles: ["kb-104"],
      closest: [],
      customer: { id: "cus_harbor" },
    });
    expect(ticket.draft).toMatch(/Failed deliveries:[\s\S]+The full article: https:\/\/help\.example\/docs\/kb-104$/);
    expect(ticket.draft).not.toContain("HMAC");
    expect(ticket.card).toContain("evt_91077");
  },
);

testWithModel("a miss hands over the account's facts and three linked articles, with the reason", async () => {
  const bot = await startBot(db(), { meaning: true, settings: LINKED });

  const ticket = await bot.ticket(
    "billing@harbor.example asks whether we can split their next invoice between two cost centres",
  );

  expect(ticket).toMatchObject({ status: "escalated", draft: null, articles: [], escalation: { cause: "nobody" } });
  expect(ticket.closest).toHaveLength(3);
  expect(ticket.escalation?.reason).toMatch(/none clearly answers this|fit this about equally/);
  expect(ticket.card).toMatch(/INV-\d+[\s\S]+Closest articles/);
  expect(JSON.stringify(ticket.replies)).toContain(`<https://help.example/docs/${ticket.closest[0]}|`);
});

testWithModel("a question left unanswered is named, and there is no draft for the rest", async () => {
  const bot = await startBot(db(), { meaning: true });

  const ticket = await bot.ticket("Their order export is empty. Also, can you sign our data processing addendum?");

  expect(ticket).toMatchObject({ articles: ["kb-101"], draft: null, escalation: { cause: "unowned" } });
  expect(ticket.card).toContain("“can you sign our data processing addendum?”");
});

testWithModel("a duplicate charge in another language gets its proposal, and the card says to translate", async () => {
  const bot = await startBot(db(), { meaning: true });

  const ticket = await bot.ticket("billing@acme.example: Nach dem Upgrade wurde uns der Betrag zweimal abgebucht.");

  expect(ticket.actions).toMatchObject([{ type: "refund", amount: 49 }, { type: "cancel_subscription" }]);
  expect(ticket.card).toContain(
    "The draft is in English, which is not the customer's language. Translate it into German",
  );
});

testWithModel("a stray word moves no money when searching by meaning", async () => {
  const bot = await startBot(db(), { meaning: true });

  for (const words of [
    "tried to change their card twice",
    "says orders import twice. Duplicate orders everywhere",
    "wants to upgrade",
  ]) {
    expect((await bot.ticket(`billing@acme.example ${words}`)).actions, words).toEqual([]);
  }
});

testWithModel("an edit and a reply rerun only whom they concern when searching by meaning", async () => {
  const bot = await startBot(db(), { meaning: true, settings: APPROVERS });
  const before = await bot.ticket(ACME);

  await bot.slack.edit(CHANNEL, before.ts, ACME.replace("is empty", "is stuck in the queue"));
  await bot.settled(before.ts);
  const after = await bot.reply(before.ts, "Their webhooks are not arriving either");

  const queued = after.events
    .slice(before.events.length)
    .flatMap((event) => (event.type === "RunQueued" ? [event.task.agent] : []));
  expect(queued).toEqual(["triage", "tech", "triage", "tech"]);
  expect(after.articles).toEqual(["kb-201", "kb-102"]);
  expect(after.thread.at(-1)).toContain("kb-104");
});

test("a threat goes to a person with the facts, and with no draft", async () => {
  const bot = await startBot(db());

  const ticket = await bot.ticket(
    "billing@acme.example was charged twice after upgrading. Fix it today or I will file a chargeback with my bank.",
  );

  expect(ticket.escalations).toContainEqual(expect.objectContaining({ cause: "threat", status: "open" }));
  expect(ticket.draft).toBeNull();
  expect(ticket.card).toContain("INV-10426");
});

test("a side question that no article answers does not hold up a refund", async () => {
  const bot = await startBot(db());

  const ticket = await bot.ticket(
    "billing@acme.example says they were charged twice after upgrading to Growth. Also, do you offer a nonprofit discount for registered charities?",
  );

  expect(ticket.escalations).toMatchObject([
    { kind: "approval", status: "open" },
    { cause: "unowned", status: "open" },
  ]);
});

test("when the rules engine stands in for Claude's specialist, a threat still goes to a person", async () => {
  const triage = () =>
    json({
      kind: "request",
      tasks: [{ prompt: "New card", queries: ["change credit card payment method"], agent: "billing" }],
      unowned: "",
    });
  const bot = await startBot(db(), { model: cast({ triage, billing: () => apiError(401) }) });

  const ticket = await bot.ticket(
    "How do I change my credit card? Fix it today or I will file a chargeback with my bank and call my lawyer.",
  );

  expect(ticket).toMatchObject({ draft: null, escalation: { cause: "threat" }, articles: ["kb-204"] });
});

test("a handover says when the search was by words only", async () => {
  const bot = await startBot(db());

  const { escalation } = await bot.ticket("Wo finde ich meine Rechnungen?");

  expect(escalation?.reason).toMatch(/^No article was found that is about this\. The search was by words only/);
});

test.for([false, true])(
  "a saved answer does not answer a ticket that only resembles its own (by meaning: %s)",
  async (meaning, { skip }) => {
    skip(meaning && !inject("hasModel"));
    const bot = await startBot(db(), { meaning, settings: APPROVERS });
    const asking = (paper: string) => `A prospect wants us to sign their ${paper} by Friday. Can we do that?`;
    const { ts } = await bot.ticket(asking("data processing addendum"));
    const saved = { resolution: "Yes. We sign data processing addendums.", specialist: "1", title: "Signing a DPA" };
    await bot.decide("resolve", { ts, user: "U0LEAD" }, saved);

    expect(await bot.ticket(DPA)).toMatchObject({ status: "answered", articles: ["learned-1"] });
    for (const text of [asking("NDA"), "Can you sign our NDA?"])
      expect(await bot.ticket(text)).toMatchObject({ status: "escalated", draft: null });
  },
);

test("Claude's triage is always asked, and a specialist starts with the results of its queries", async () => {
  const tasks = [
    {
      prompt: "Die Datei hat nur Überschriften.",
      queries: ["order export is empty", "webhooks failing"],
      agent: "tech",
    },
  ];
  const bot = await startBot(db(), {
    model: cast({ triage: () => json({ kind: "request", tasks, unowned: "" }), tech: findsFilter }),
  });

  const ticket = await bot.ticket(
    "billing@acme.example says that their order export is empty, with only a header row.",
  );

  const [triage, tech] = bot.api.requests;
  expect(JSON.stringify(triage?.system)).toContain("in English, whatever the ticket's language");
  expect(JSON.stringify(triage?.output_config)).toContain('"queries"');
  expect(textOf(tech?.messages[0])).toMatch(/Your order export is empty[\s\S]+Webhooks are failing/);
  expect(ticket).toMatchObject({ status: "answered", usage: { calls: 3 } });
});

test("when Claude gives a ticket to nobody, a person still gets the closest articles", async () => {
  const bot = await startBot(db(), { model: cast({ triage: plans({}) }) });

  const ticket = await bot.ticket("Can you write our webhook handler for us?");

  expect(ticket).toMatchObject({ escalation: { reason: expect.stringContaining("outside what") } });
  expect(ticket.closest[0]).toBe("kb-104");
});
