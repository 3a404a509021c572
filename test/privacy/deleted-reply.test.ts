import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { loadTicket, openTicket, submitCommand } from "../../src/store/journal.ts";
import { events } from "../../src/store/schema.ts";
import type { RunResult } from "../../src/ticket/runs/index.ts";
import { ACME, APPROVERS, type BotOptions, CHANNEL, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { json } from "../support/messages-api/replies.ts";
import type { MessagesRequest } from "../support/messages-api/server.ts";
import { cast, plans, reports, TECH_TASK, textOf } from "../support/model.ts";
import { emptyRedis } from "../support/redis.ts";
import { tracesOf } from "../support/traces.ts";
import { inSlack, opening, planned } from "../ticket/story.ts";

const db = useDatabase();
const WORDS = /quokka/i;
const EXPORT = "billing@acme.example says their order export is empty.";

async function watchedBot(options: BotOptions = {}) {
  const { redis, url } = await emptyRedis();
  const settings = `${APPROVERS}\nslack: { escalations: C0ESCALATE }`;
  const bot = await startBot(db(), { settings, redisUrl: url, ...options });
  return { ...bot, traces: () => tracesOf(WORDS, { db: db(), redis, slack: bot.slack }) };
}

test("a deleted reply goes in every wording, with its file, and the ticket is worked out without it", async () => {
  const bot = await watchedBot();
  const before = await bot.ticket(ACME);
  const { ts } = before;
  const files = [bot.slack.upload({ name: "quokka.txt", content: "Quokka's webhooks time out" })];
  const reply = await bot.slack.post({ threadTs: ts, text: "Their quokka webhooks are not arriving either", files });
  await bot.settled(ts);
  await bot.slack.edit(CHANNEL, reply.ts, "Please refund Quokka too. Their webhooks fail.");
  await bot.settled(ts);
  const cached = await loadTicket(db(), 1);
  expect(await bot.traces()).toContain("events");

  await bot.slack.remove(CHANNEL, reply.ts);

  const after = await bot.settled(ts);
  expect(await bot.traces()).toEqual([]);
  expect(after).toMatchObject({ status: "escalated", articles: before.articles });
  expect(after.card).not.toContain("[deleted]");
  expect(JSON.stringify(await loadTicket(db(), 1, cached))).not.toMatch(WORDS);
});

test("a deleted question goes from the message that passed it to a person, and the findings stand", async () => {
  const bot = await watchedBot();
  const { ts, revision } = await bot.ticket(EXPORT);
  const reply = await bot.slack.post({ threadTs: ts, text: "Do we allow a quokka at the office party?" });
  await bot.settled(ts);
  await bot.services.tickets.submit(1, { type: "AskPerson", replyTs: reply.ts });
  await bot.settled(ts);
  expect(await bot.traces()).toEqual(expect.arrayContaining(["events", "slack"]));

  await bot.slack.remove(CHANNEL, reply.ts);

  expect(await bot.settled(ts)).toMatchObject({ status: "answered", revision });
  expect(await bot.traces()).toEqual([]);
});

test.for(["open", "taken over"])(
  "what Claude wrote from a deleted reply goes too, on a ticket that is %s",
  async (is) => {
    const echo = (request: MessagesRequest) => WORDS.exec(textOf(request.messages[0]))?.[0] ?? "";
    const model = cast({
      triage: (request) => {
        const plan = { tasks: [{ prompt: `${TECH_TASK} ${echo(request)}`, agent: "tech" }], unowned: "" };
        return echo(request) ? json({ ...plan, dropped: [] }) : plans({ tech: TECH_TASK })(request);
      },
      tech: (request) =>
        reports(["finished with 0 rows", "the status filter is the usual cause"], {
          reply: `Set Status to All. ${echo(request)}`,
        })(request),
    });
    const bot = await watchedBot({ model });
    const { ts } = await bot.ticket(EXPORT);
    const reply = await bot.slack.post({ threadTs: ts, text: "It is for their quokka project" });
    expect((await bot.settled(ts)).card).toMatch(WORDS);
    if (is === "taken over") await bot.services.tickets.submit(1, { type: "TakeOver", by: "U0AGENT" });

    await bot.slack.remove(CHANNEL, reply.ts);

    expect((await bot.settled(ts)).status).toBe(is === "open" ? "answered" : "resolved");
    expect(await bot.traces()).toEqual([]);
  },
);

test("rows that release 0.1.0 wrote lose the words too, and keep their positions", async () => {
  await openTicket(db(), "slack", opening(inSlack()));
  const said = { ts: "2.0", user: "U0AGENT", text: "Quokka" };
  await submitCommand(db(), 1, { type: "AddFollowUp", ...said });
  const rows = () => db().select().from(events).orderBy(events.position);
  const { position = 0 } = (await rows()).find(({ event }) => WORDS.test(JSON.stringify(event))) ?? {};
  const event = { type: "FollowUpReceived", ...said, substantive: true };
  await db().update(events).set({ version: 1, event }).where(eq(events.position, position));
  await submitCommand(db(), 1, { type: "ClaimRun", runId: "run-1" });
  const outcome = JSON.parse(JSON.stringify(planned("tech")).replace("A task", "Quokka"));
  await submitCommand(db(), 1, { type: "FinishRun", runId: "run-1", attempt: 1, outcome });
  for (const row of (await rows()).filter((row) => row.position > position))
    await db().update(events).set({ version: 1 }).where(eq(events.position, row.position));
  expect((await rows()).filter(({ event }) => WORDS.test(JSON.stringify(event)))).toHaveLength(3);

  const change = await submitCommand(db(), 1, { type: "ChangeFollowUp", ...said, text: "" });

  expect(JSON.stringify(await rows())).not.toMatch(WORDS);
  expect(await loadTicket(db(), 1)).toEqual(change?.ticket);
  expect(await rows()).toHaveLength(change?.ticket.position ?? 0);
});

test("an answer that was taken from a deleted reply leaves the decision and the blackboard", async () => {
  const bot = await watchedBot();
  await bot.services.bus.close(0);
  const { ts } = await bot.slack.post({ text: EXPORT });
  const { submit } = bot.services.tickets;
  async function finish(outcome: RunResult) {
    const runId = (await loadTicket(db(), 1))?.runs.at(-1)?.id ?? "";
    await submit(1, { type: "ClaimRun", runId });
    await submit(1, { type: "FinishRun", runId, attempt: 1, outcome });
  }
  await finish(planned("tech"));
  await finish({ kind: "asked", questions: [{ callId: "c1", question: "Which project?", choices: [] }] });
  const reply = await bot.slack.post({ threadTs: ts, text: "Quokka" });
  const answers = { escalationId: "esc-1", text: "Quokka" };
  await finish({ kind: "read", replies: [{ ts: reply.ts, kind: "answer", isHarmless: true, answers }] });
  await expect.poll(bot.traces).toEqual(["events", "redis"]);

  await bot.slack.remove(CHANNEL, reply.ts);

  await expect.poll(bot.traces).toEqual([]);
});
