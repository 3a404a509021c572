import { expect, test } from "vitest";
import { ACME, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { apiError, dropConnection, stop, toolCalls } from "../support/messages-api/replies.ts";
import { cast, findsFilter, inTurn, plans, TECH_TASK } from "../support/model.ts";

const db = useDatabase();
const techWho = (...turns: Parameters<typeof inTurn>) => ({
  model: cast({ triage: plans({ tech: TECH_TASK }), tech: inTurn(...turns) }),
});
const halfACall = [{ type: "tool_use", name: "read_logs", input: { containing: "sync" } }] as const;

test.for([
  { stopReason: "max_tokens", nextLimit: 8_000 },
  { stopReason: "schema_enforcement_failed", nextLimit: 4_000 },
  { stopReason: "end_turn", nextLimit: 4_000 },
])("an unusable $stopReason reply is paid for, kept out of the history and tried once more", async (row) => {
  const unusable = () => stop(row.stopReason, row.stopReason === "end_turn" ? [] : halfACall);
  const bot = await startBot(db(), techWho(unusable, findsFilter, unusable));

  expect(await bot.ticket(ACME)).toMatchObject({ status: "answered", usage: { calls: 3 } });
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
    techWho(searches, () => apiError(429, { retryAfter: 2 }), findsFilter),
  );

  const ticket = await bot.ticket(ACME);

  expect(ticket).toMatchObject({ status: "answered", usage: { calls: 4, estimated: false } });
  expect(bot.api.requests[3]).toEqual(bot.api.requests[2]);
  const at = (type: string) => Date.parse(ticket.events.findLast((event) => event.type === type)?.at ?? "");
  expect(at("RunClaimed") - at("RunReleased")).toBeGreaterThanOrEqual(2_000);
});

test("a model that stays unavailable ends in an escalation", async () => {
  const bot = await startBot(
    db(),
    techWho(() => apiError(529, { retryAfter: 0.01 })),
  );

  expect((await bot.ticket(ACME)).card).toContain("Claude was unavailable with HTTP 529 (tried 6 times)");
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
  { error: apiError(400, { message: `Bad: ${ACME}` }), says: "refused the request (HTTP 400" },
])("a refusal that waiting cannot mend is not retried: $says", async ({ error, says }) => {
  const bot = await startBot(db(), { model: () => error });

  expect((await bot.ticket(ACME)).card).toContain(says);
  expect(bot.api.requests).toHaveLength(1);
  expect(bot.logs.join("")).toContain(says);
  expect(bot.logs.join("")).not.toContain("acme");
});
