import { expect, test } from "vitest";
import { ACME, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { apiError, dropConnection, SPENT_ACCOUNT, stop, toolCalls } from "../support/messages-api/replies.ts";
import { cast, findsFilter, inTurn, plans, TECH_TASK } from "../support/model.ts";

const db = useDatabase();
const techWho = (...turns: Parameters<typeof inTurn>) => ({
  model: cast({ triage: plans({ tech: TECH_TASK }), tech: inTurn(...turns) }),
});
const halfACall = [{ type: "tool_use", name: "read_logs", input: { containing: "sync" } }] as const;

test.for([
  { stopReason: "max_tokens", nextLimit: 32_000 },
  { stopReason: "schema_enforcement_failed", nextLimit: 16_000 },
  { stopReason: "end_turn", nextLimit: 16_000 },
])("an unusable $stopReason reply is paid for, kept out of the history and tried once more", async (row) => {
  const unusable = () => stop(row.stopReason, row.stopReason === "end_turn" ? [] : halfACall);
  const bot = await startBot(db(), techWho(unusable, findsFilter, unusable));

  expect(await bot.ticket(ACME)).toMatchObject({ status: "answered", usage: { calls: 4 } });
  expect(bot.api.requests[2]).toMatchObject({ max_tokens: row.nextLimit, messages: bot.api.requests[1]?.messages });
  expect(await bot.ticket(ACME)).toMatchObject({ status: "escalated", usage: { calls: 3 } });
});

test.for([
  ["refusal", "declined"],
  ["model_context_window_exceeded", "more than the model can read"],
  ["pause_turn", "stopped unexpectedly (pause_turn)"],
  ["stop_sequence", "stopped unexpectedly (stop_sequence)"],
  ["something_new", "stopped unexpectedly (something_new)"],
] as const)("%s goes to a person with the reason", async ([stopReason, reason]) => {
  const bot = await startBot(
    db(),
    techWho(() => stop(stopReason)),
  );

  const ticket = await bot.ticket(ACME);

  expect(ticket).toMatchObject({ status: "escalated", usage: { calls: 2 } });
  expect(ticket.card).toContain(reason);
});

test("an outage is retried through the queue, from the checkpoint, after the wait that was asked for", async () => {
  const searches = () => toolCalls({ name: "search_kb", input: { query: "export queue" } });
  const bot = await startBot(
    db(),
    techWho(searches, () => apiError(429, { retryAfter: 1 }), findsFilter),
  );

  const ticket = await bot.ticket(ACME);

  expect(ticket).toMatchObject({ status: "answered", usage: { calls: 5, estimated: false } });
  expect(bot.api.requests[3]).toEqual(bot.api.requests[2]);
  const at = (type: string) => Date.parse(ticket.events.findLast((event) => event.type === type)?.at ?? "");
  expect(at("RunClaimed") - at("RunReleased")).toBeGreaterThanOrEqual(1_000);
});

test("when the model stays unavailable, the run starts again on the rules engine, and the card says so", async () => {
  const bot = await startBot(
    db(),
    techWho(() => apiError(529, { retryAfter: 0.01 })),
  );

  const ticket = await bot.ticket(ACME);

  expect(ticket).toMatchObject({ status: "answered", articles: ["kb-101"], outage: expect.stringContaining("529") });
  expect(ticket.card).toMatch(/Likely answer[\s\S]+Claude was unavailable.+No model wrote this/);
  expect(bot.api.requests).toHaveLength(1 + 6);
});

test("one ticket's retry-after holds back every other ticket", async () => {
  const times: number[] = [];
  const bot = await startBot(db(), {
    model: (request) => (times.push(Date.now()) === 1 ? apiError(429, { retryAfter: 1 }) : plans({})(request)),
  });
  await bot.slack.post({ text: "First" });
  await expect.poll(() => bot.services.pacing.heldFor("claude")).toBeGreaterThan(0);

  await bot.ticket("Second");

  expect(Math.min(...times.slice(1)) - (times[0] ?? 0)).toBeGreaterThanOrEqual(1_000);
});

test("a call whose answer was lost keeps its reservation, and the cost says that it is an estimate", async () => {
  const bot = await startBot(db(), techWho(dropConnection, findsFilter));

  const ticket = await bot.ticket(ACME);

  expect(ticket).toMatchObject({ status: "answered", usage: { estimated: true } });
  expect(ticket.usage.usd).toBeGreaterThan(0.04);
  expect(ticket.card).toContain("Cost: about $");
});

test.for([
  { error: apiError(401), says: "Check ANTHROPIC_API_KEY" },
  { error: apiError(429, { errorCode: "enforced_spend_limit_reached" }), says: "reached its spend limit" },
  { error: SPENT_ACCOUNT.credit, says: "has no credit left" },
])("the operator is told once, and tickets go on without Claude: $says", async ({ error, says }) => {
  const bot = await startBot(db(), { model: () => error, settings: "slack: { reports: C0REPORTS }" });

  const tickets = [await bot.ticket(ACME), await bot.ticket(ACME)];

  expect(tickets.map(({ articles }) => articles)).toEqual(Array(2).fill(["kb-201", "kb-101"]));
  expect(bot.api.requests).toHaveLength(2);
  expect(bot.logs.filter((line) => line.includes(says))).toHaveLength(1);
  expect(bot.slack.messages("C0REPORTS")).toMatchObject([{ text: expect.stringContaining(says) }]);
});

test("a request that the API refuses is not retried, and its words stay out of the logs", async () => {
  const bot = await startBot(db(), { model: () => apiError(400, { message: `Bad: ${ACME}` }) });

  expect((await bot.ticket(ACME)).card).toContain("refused the request (HTTP 400");
  expect(bot.api.requests).toHaveLength(1);
  expect(bot.logs.join("")).not.toContain("acme");
});

test("a long retry-after is honoured too, and tickets go to the rules engine meanwhile", async () => {
  const bot = await startBot(db(), { model: () => apiError(429, { retryAfter: 600 }) });

  const tickets = [await bot.ticket(ACME), await bot.ticket(ACME)];

  expect(tickets.map(({ articles }) => articles[0])).toEqual(["kb-201", "kb-201"]);
  expect(bot.api.requests).toHaveLength(1);
});

test("a notice for the operator that Slack refused is posted the next time", async () => {
  const { slack, services } = await startBot(db(), { settings: "slack: { reports: C0REPORTS }" });
  slack.failNext("chat.postMessage", { status: 500 });

  for (let time = 0; time < 3; time++) await services.tellOperator("The key is bad.");

  expect(slack.messages("C0REPORTS")).toHaveLength(1);
});

test("a refusal that a second ticket meets reaches the operator once, with its cause and none of the ticket's words", async () => {
  let index = 0;
  const refuses = () => apiError(400, { message: `messages.${index++}: needs 30-day data retention, in "${ACME}"` });
  const bot = await startBot(db(), { model: refuses, settings: "slack: { reports: C0REPORTS }" });

  const tickets = [await bot.ticket(ACME), await bot.ticket(ACME), await bot.ticket(ACME)];

  expect(tickets.map(({ articles }) => articles[0])).toEqual([undefined, "kb-201", "kb-201"]);
  const notices = bot.slack.messages("C0REPORTS").map(({ text }) => text);
  expect(notices).toEqual([expect.stringMatching(/HTTP 400.+needs 30-day data retention/)]);
  expect(bot.logs.filter((line) => line.includes("data retention"))).toHaveLength(1);
  expect([...notices, ...bot.logs].join("")).not.toMatch(/acme|twice|their order/);
});
