import { expect, test } from "vitest";
import { auditPage } from "../../src/store/audit.ts";
import { loadTicket } from "../../src/store/journal.ts";
import { statusOf } from "../../src/ticket/state.ts";
import { FROM_COMMAND } from "../../src/work/ask.ts";
import { remedyJob } from "../../src/work/jobs/remedy.ts";
import { APPROVERS, type BotOptions, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { toolCalls } from "../support/messages-api/replies.ts";
import type { MessagesRequest } from "../support/messages-api/server.ts";
import { cast, inTurn, plans, reports, TECH_TASK, textOf } from "../support/model.ts";
import { startTracker } from "./servers.ts";

const db = useDatabase();
const TICKET = "billing@acme.example says that their order export is empty.";
const TITLE = "Empty export <!channel> *now* \u202e";
const CREATED = { name: "create_issue", arguments: { title: TITLE, account: "cus_acme" } };
const LEAD = "U0LEAD";

type Player = Parameters<typeof inTurn>[0];
type Options = { turns: Player[]; mayAct?: boolean } & BotOptions;

const create = (input: object = { title: TITLE }) => ({ name: "tracker__create_issue", input });
const creates = () => toolCalls(create());
const finishes = (...quotes: string[]) => reports([...quotes, "the status filter is the usual cause"]);
const toolsIn = ({ tools = [] }: MessagesRequest) => tools.filter(({ name }) => name.startsWith("tracker"));
const search = (request: MessagesRequest, input: object) => ({ name: toolsIn(request)[0]?.name ?? "", input });

async function botOn(url: string, { turns, mayAct = true, ...options }: Options) {
  const pin = { account: "customer.id" };
  const tools = { "issues.search": { readOnly: true, pin }, create_issue: { pin }, drop_project: {} };
  const connectors = { billing: "sample", timeoutSeconds: 30, mcp: { tracker: { url, tools } } };
  const seen: MessagesRequest[] = [];
  const player = inTurn(...turns);
  function tech(request: MessagesRequest) {
    seen.push(request);
    return player(request);
  }
  const bot = await startBot(db(), {
    files: {
      "backline.yaml": `connectors: ${JSON.stringify(connectors)}\n${APPROVERS}`,
      "specialists/tech.md":
        "---\nscope: Bugs\ntools: [search_kb, ask_human, tracker.issues.search, tracker.create_issue]\n---\nYou are the technical specialist.",
    },
    access: { mcp: { variable: () => undefined, mayAct } },
    model: cast({ triage: plans({ tech: TECH_TASK }), tech }),
    ...options,
  });
  return { ...bot, seen, told: () => textOf(seen.at(-1)?.messages.at(-1)) };
}

test("a read-only tool gives a citable fact, for the ticket's customer and no other", async () => {
  const tracker = await startTracker();
  const tries: Player = (request) =>
    toolCalls(
      search(request, { query: "export", account: "cus_other" }),
      search(request, { query: "export", Account: "cus_other" }),
      { name: "tracker__drop_project", input: {} },
      search(request, { query: "export" }),
    );
  const bot = await botOn(tracker.url, { turns: [tries, finishes("ENG-3")] });

  const { status, card, facts } = await bot.ticket(TICKET);

  expect(status).toBe("answered");
  expect(tracker.calls).toEqual([{ name: "issues.search", arguments: { query: "export", account: "cus_acme" } }]);
  expect(bot.told()).toMatch(/no argument "account".+no argument "Account".+denied by policy.+ENG-3/s);
  expect(JSON.stringify(bot.seen.map(toolsIn))).not.toMatch(/account|drop_project/);
  expect(facts).toContainEqual(expect.objectContaining({ source: "mcp:tracker.issues.search" }));
  expect(card).toContain("ENG-3: exports time out.");
});

test("with a tool failing, or its server down from the start, the card says what was not checked", async () => {
  const [tracker, down] = await Promise.all([startTracker(), startTracker()]);
  tracker.fail("tools/call", 404);
  down.close();
  const first = await botOn(tracker.url, {
    turns: [(request) => toolCalls(search(request, { query: "a" })), finishes()],
  });
  expect((await first.ticket(TICKET)).card).toContain("Could not check tracker.issues.search");
  expect(first.logs.join("")).not.toContain("acme.example");
  await first.stop();

  const second = await botOn(down.url, { turns: [finishes()], slack: first.slack });

  expect(await second.ticket(TICKET)).toMatchObject({
    status: "answered",
    card: expect.stringContaining("Could not check tracker:"),
  });
});

test("any other tool waits for an approver, runs once, and is in the audit", async () => {
  const tracker = await startTracker();
  const bot = await botOn(tracker.url, { turns: [() => toolCalls(create(), create()), creates, finishes("ENG-7")] });
  const { ts, thread, replies, escalation } = await bot.ticket(TICKET);

  expect(escalation).toMatchObject({ kind: "approval", reason: "Tech asks to call tracker.create_issue." });
  expect(thread).toHaveLength(2);
  expect(thread[1]).toContain('"account": "cus_acme",\n  "title": "Empty export <!channel> *now* \\u202e"');
  expect(replies[1]?.blocks).toContainEqual(expect.objectContaining({ type: "rich_text" }));
  expect((await bot.press("approve", { ts })).view).toBeUndefined();
  expect(tracker.calls).toEqual([]);

  const ticket = await bot.decide("approve", { ts, user: LEAD });
  await remedyJob({ ticketId: 1, escalationId: "esc-1" }, bot.services);

  expect(tracker.calls).toEqual([CREATED]);
  expect(ticket.status).toBe("answered");
  expect(ticket.actions).toEqual([{ type: "tool_call", target: "tracker.create_issue", status: "succeeded" }]);
  expect(ticket.card).toMatch(/Issue ENG-7 is open.+The call to tracker.create_issue was made/s);
  const { rows } = await auditPage(db(), 0);
  expect(rows.map(({ event }) => event)).toEqual(["asked", "refused", "approved", "sent", "succeeded"]);
  expect(rows.at(-1)).toMatchObject({
    user: LEAD,
    type: "tool_call",
    action: "tracker.create_issue",
    receipt: "Issue ENG-7 is open.",
  });
  expect(JSON.parse(rows.at(-1)?.target ?? "")).toEqual(CREATED.arguments);
});

test("a reply withdraws the approval, and a rejection reaches the specialist and the card", async () => {
  const tracker = await startTracker();
  const bot = await botOn(tracker.url, { turns: [creates, creates, finishes()] });
  const { ts } = await bot.ticket(TICKET);
  const stale = await bot.form("approve", { ts, user: LEAD });

  await bot.reply(ts, "It is only the CSV export that is empty.");
  await stale.submit();
  const ticket = await bot.decide("reject", { ts, user: LEAD }, { reason: "It is filed already." });

  expect(ticket.escalations).toMatchObject([{ status: "withdrawn" }, { status: "decided" }]);
  expect(tracker.calls).toEqual([]);
  expect(bot.told()).toContain("It is filed already.");
  expect(ticket.card).toContain("tracker.create_issue was not called: an approver rejected it.");
});

test("a call whose answer is lost goes to a person, and is not sent again in any wording", async () => {
  const tracker = await startTracker();
  tracker.fail("tools/call", "lost");
  const again = () => toolCalls(create(), create({ title: "Reworded" }));
  const bot = await botOn(tracker.url, { turns: [creates, again, finishes()] });

  const ticket = await bot.decide("approve", { ts: (await bot.ticket(TICKET)).ts, user: LEAD });

  expect(tracker.calls).toEqual([CREATED]);
  expect(ticket).toMatchObject({ status: "escalated", draft: null, escalation: { cause: "action_unknown" } });
  expect(ticket.thread.at(-1)).toMatch(/@U0LEAD.+may have run/s);
  expect(bot.told()).toContain("denied by policy: an earlier call");
});

test("a job that is delivered again while the call is in flight does not repeat it", async () => {
  const tracker = await startTracker();
  tracker.fail("tools/call", "hang", 1);
  const bot = await botOn(tracker.url, { turns: [creates, finishes()] });
  const { ts } = await bot.ticket(TICKET);
  await (await bot.form("approve", { ts, user: LEAD })).submit();
  await expect.poll(() => tracker.calls).toHaveLength(1);

  await remedyJob({ ticketId: 1, escalationId: "esc-1" }, bot.services);
  tracker.close();

  expect((await bot.settled(ts)).card).toContain("Its worker stopped before the result was recorded");
  expect(tracker.calls).toEqual([CREATED]);
});

test("nobody is asked and nothing is sent without the real bot's access", async () => {
  const tracker = await startTracker();
  const bot = await botOn(tracker.url, { turns: [creates, finishes()], mayAct: false });

  const { escalations, card } = await bot.ticket(TICKET);

  expect([escalations, tracker.calls]).toEqual([[], []]);
  expect(card).toContain("tracker.create_issue was not called");
});

test("nor on a ticket from outside Slack, as those of `ask`, `eval` and shadows are, though the bot could act", async () => {
  const tracker = await startTracker();
  const bot = await botOn(tracker.url, { turns: [creates, finishes()] });

  await bot.services.tickets.open({ text: TICKET, name: null, ...FROM_COMMAND });

  await expect.poll(() => loadTicket(db(), 1).then((ticket) => ticket && statusOf(ticket))).toBe("answered");
  expect(bot.told()).toContain("was not called");
  expect(tracker.calls).toEqual([]);
});

test("arguments whose names Claude refuses reach the server, and the approver, under their own", async () => {
  const tracker = await startTracker();
  const properties = { account: { type: "string" }, "filter[id]": { type: "object", properties: { $in: {} } } };
  const inputSchema = { type: "object", properties, required: ["filter[id]"] };
  tracker.fail("tools/list", { tools: ["issues.search", "create_issue"].map((name) => ({ name, inputSchema })) });
  const calls: Player = (request) => {
    const [outer = "", inner = ""] = JSON.stringify(toolsIn(request)[0]?.input_schema).match(/\w*_[\da-f]{12}/g) ?? [];
    const input = { [outer]: { [inner]: 7 } };
    return toolCalls(search(request, input), create(input));
  };
  const bot = await botOn(tracker.url, { turns: [calls] });

  const { thread } = await bot.ticket(TICKET);

  expect(tracker.calls[0]?.arguments).toEqual({ "filter[id]": { $in: 7 }, account: "cus_acme" });
  expect(thread.join()).toMatch(/"filter\[id\]": \{\s+"\$in": 7/);
});
