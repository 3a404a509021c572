import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { expect, inject, onTestFinished, test } from "vitest";
import { createLog } from "../../src/common/log.ts";
import { listArticles } from "../../src/store/articles.ts";
import { auditPage } from "../../src/store/audit.ts";
import type { Db } from "../../src/store/database.ts";
import { loadJournals, loadTickets } from "../../src/store/journal.ts";
import { openPglite } from "../../src/store/pglite.ts";
import { accountTickets, sampleLedger } from "../../src/store/schema.ts";
import { listTickets } from "../../src/store/views.ts";
import { deliveryProgress } from "../../src/ticket/delivery/index.ts";
import type { Decision } from "../../src/ticket/escalations/index.ts";
import { threadOf } from "../../src/ticket/intake/index.ts";
import { owed } from "../../src/ticket/owed.ts";
import { publishedEvents } from "../../src/ticket/views/index.ts";
import { submitIncident } from "../../src/work/incidents.ts";
import { startTracker } from "../mcp/servers.ts";
import { APPROVERS, CHANNEL, startBot } from "../support/bot.ts";
import { startZendesk } from "../support/helpdesk/helpdesks.ts";
import { agentOf, cast, findsFilter, reports, textOf } from "../support/model.ts";
import { scratchFolder } from "../support/scratch.ts";
import { startSlack } from "../support/slack.ts";
import { approvingAnything } from "../ticket/story.ts";

// Each folder holds a version's whole database, from `pg_dump --inserts`, and its tickets as `--json` printed them.
// Never edit one.
const RELEASES = join(import.meta.dirname, "releases");

async function openDump(release: string) {
  const dir = await scratchFolder();
  await cp(inject("emptyDatabase"), dir, { recursive: true });
  const old = await PGlite.create(dir);
  await old.exec("drop schema public, drizzle cascade; create schema public");
  await old.exec(await readFile(join(RELEASES, release, "database.sql"), "utf8"));
  await old.close();

  const { db, close } = await openPglite(dir, createLog("error"));
  onTestFinished(close);
  return db;
}

/** A Slack that has each ticket's post and replies, since the thread is read before an action starts. */
async function slackOf(db: Db) {
  const slack = await startSlack();
  for (const { ticket } of await loadTickets(db, [1, 2, 3, 4, 5, 6, 7, 8])) {
    const thread = threadOf(ticket);
    if (!thread) continue;
    await slack.post({ ...thread, text: ticket.text, wait: false });
    for (const { ts, text } of ticket.followUps) await slack.post({ threadTs: thread.ts, ts, text, wait: false });
  }
  return slack;
}

async function kept(release: string, name: string) {
  return JSON.parse(await readFile(join(RELEASES, release, name), "utf8"));
}

test("what 0.1.0 stored opens whole, and its approval and its parked question can be finished", async () => {
  const db = await openDump("0.1.0");
  const bot = await startBot(db, { slack: await slackOf(db), model: cast({ tech: findsFilter }) });
  const decide = (id: number, decision: Decision) =>
    bot.services.tickets.submit(id, {
      type: "Decide",
      escalationId: "esc-1",
      by: { id: "U0LEAD", name: "Lee" },
      controls: approvingAnything("U0LEAD"),
      decision,
    });
  expect(await bot.tickets()).toMatchObject(await kept("0.1.0", "tickets.json"));
  expect(await listArticles(db)).toHaveLength(1);
  expect(await db.select().from(accountTickets)).toContainEqual({
    customerId: "cus_acme",
    ticketId: 1,
    askedAt: expect.any(Date),
  });

  await decide(1, { type: "approve", amounts: {} });
  await decide(2, { type: "answer", text: "Safari" });

  await expect
    .poll(async () => (await bot.tickets()).slice(-2).map(({ status }) => status))
    .toEqual(["answered", "answered"]);
  expect(await db.select().from(sampleLedger)).toHaveLength(2);
  const turns = bot.api.requests.filter((request) => agentOf(request) === "tech");
  expect(turns.map(({ messages }) => textOf(messages[2]))).toEqual([expect.stringContaining("Safari")]);
});

// BL-1 to BL-5 have an MCP call that is waiting, made, rejected, unknown and erased, and BL-8's is in flight.
// BL-6 waits for the approval of a refund, and BL-7 is handed over.
const MCP = "0.1.0-mcp";

// Opening a dump takes seconds, so both checks share one. The first only reads.
test("0.1.0's MCP calls become actions, its buttons still work, and its call in flight is not sent again", async () => {
  const db = await openDump(MCP);

  await expectItReadsAsItDid(db);
  await expectItsButtonsWork(db);
});

async function expectItReadsAsItDid(db: Db) {
  const printed: { actions: unknown; answer: unknown; events: unknown[] }[] = await kept(MCP, "tickets.json");
  const ids = [8, 7, 6, 5, 4, 3, 2, 1];

  const { views } = await listTickets(db, null);

  expect(views).toMatchObject(printed.map(({ actions, answer, events, ...rest }) => rest));
  expect(views.map(({ actions }) => actions.map(({ type, status }) => `${type} ${status}`).join())).toEqual([
    "tool_call approved",
    "",
    "refund proposed,cancel_subscription proposed",
    ...["succeeded", "unknown", "rejected", "succeeded", "proposed"].map((status) => `tool_call ${status}`),
  ]);
  expect([...(await loadJournals(db, ids)).values()].map(publishedEvents)).toMatchObject(
    printed.map(({ events }) => events),
  );
  expect((await auditPage(db, 0)).rows).toMatchObject(await kept(MCP, "audit.json"));
  // Each message had caught up with its ticket, and must not be drawn again or left behind.
  for (const { ticket } of await loadTickets(db, ids.slice(1))) {
    expect(owed(ticket)).toEqual([]);
    expect(deliveryProgress(ticket, "card").shown).toBe(ticket.editions.card);
  }
}

async function expectItsButtonsWork(db: Db) {
  const [tracker, posted] = await Promise.all([startTracker(), kept(MCP, "messages.json")]);
  const mcp = { tracker: { url: tracker.url, tools: { create_issue: { pin: { account: "customer.id" } } } } };
  const bot = await startBot(db, {
    slack: await slackOf(db),
    files: {
      "backline.yaml": `connectors: ${JSON.stringify({ billing: "sample", mcp })}\n${APPROVERS}`,
      "specialists/tech.md":
        "---\nscope: Bugs\ntools: [search_kb, tracker.create_issue]\n---\nYou are the technical specialist.",
    },
    access: { mcp: { variable: () => undefined, mayAct: true } },
    model: cast({ tech: reports(["the status filter is the usual cause"]) }),
  });
  async function press(message: object, actionId: string, values = {}) {
    const response = await fetch(`${bot.slack.apiUrl}chat.postMessage`, {
      method: "POST",
      headers: { authorization: `Bearer ${bot.slack.botToken}`, "content-type": "application/json" },
      body: JSON.stringify({ channel: CHANNEL, ...message }),
    });
    expect(await response.json()).toMatchObject({ ok: true });
    expect(await (await bot.form(actionId, { user: "U0LEAD" })).submit(values)).toEqual({ acked: true });
  }
  const viewOf = async (ref: string) => (await bot.tickets()).find((view) => view.ref === ref);

  await press(posted["BL-1"][1], "approve");
  await press(posted["BL-6"][1], "approve");
  await press(posted["BL-7"][0], "resolve", { resolution: "Legal has it." });

  await expect.poll(() => viewOf("BL-1")).toMatchObject({ status: "answered", actions: [{ status: "succeeded" }] });
  await expect
    .poll(() => viewOf("BL-8"))
    .toMatchObject({ status: "escalated", escalation: { cause: "action_unknown" } });
  await expect.poll(async () => (await viewOf("BL-6"))?.status).not.toBe("working");
  expect((await viewOf("BL-6"))?.escalations[0]).toMatchObject({ status: "decided" });
  expect(await viewOf("BL-7")).toMatchObject({ status: "resolved" });
  expect(tracker.calls).toEqual([{ name: "create_issue", arguments: { title: "Empty export", account: "cus_acme" } }]);
}

// BL-1 waits for the approval of a credit, BL-2 owes Zendesk a note, and BL-3 to BL-6 are an incident with no reply yet.
test("what migration 0006 stored opens whole, and its credit, its note and its incident can be finished", async () => {
  const [db, zendesk] = await Promise.all([openDump("migration-0006"), startZendesk()]);
  const requester = { name: "Dana Reyes", email: "dana@acme.example" };
  const { id } = zendesk.createTicket({ subject: "", message: "What is the API rate limit?", requester });
  expect((await listTickets(db, null)).views).toMatchObject(await kept("migration-0006", "tickets.json"));

  const settings = `${APPROVERS}\n${zendesk.setting}`;
  const bot = await startBot(db, { slack: await slackOf(db), settings, access: { helpdesk: zendesk.access } });
  await bot.services.tickets.submit(1, {
    type: "Decide",
    escalationId: "esc-1",
    by: { id: "U0LEAD", name: "Lee" },
    controls: approvingAnything("U0LEAD"),
    decision: { type: "approve", amounts: {} },
  });
  await submitIncident(bot.services, 1, { type: "WriteReply", by: "U0LEAD", text: "We are on it." });

  await expect
    .poll(async () => (await bot.tickets()).map(({ draft }) => draft))
    .toEqual([...Array(4).fill("We are on it."), expect.any(String), expect.stringContaining("a credit of $20.00")]);
  await expect.poll(() => zendesk.notesOn(id)).toMatchObject([{ isPublic: false }]);
  expect(await db.select().from(sampleLedger)).toHaveLength(1);
});
