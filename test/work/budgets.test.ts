import { expect, test } from "vitest";
import { ACME, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { toolCalls } from "../support/messages-api/replies.ts";
import type { MessagesRequest } from "../support/messages-api/server.ts";
import { agentOf, BILLING_TASK, cast, findsDuplicate, findsFilter, gate, plans, TECH_TASK } from "../support/model.ts";

const db = useDatabase();
const both = plans({ billing: BILLING_TASK, tech: TECH_TASK });
const techOnly = plans({ tech: TECH_TASK });

test("with $0.10 left, only one of two $0.08 calls starts", async () => {
  // The small model is free here, and a specialist's 16,000 output tokens at $5 a million are $0.08.
  const settings = `
limits: { ticketUsd: 0.10 }
prices:
  claude-haiku-5-5: { input: 0, output: 0, cacheWrite5m: 0, cacheWrite1h: 0, cacheRead: 0 }
  claude-sonnet-5-6: { input: 0, output: 5, cacheWrite5m: 0, cacheWrite1h: 0, cacheRead: 0 }`;
  const spends = (player: typeof findsFilter) => async (request: MessagesRequest) => ({
    ...(await player(request)),
    usage: { output_tokens: 16_000 },
  });
  const model = cast({ triage: both, billing: spends(findsDuplicate), tech: spends(findsFilter) });
  const bot = await startBot(db(), { model, settings });

  const ticket = await bot.ticket(ACME);

  expect(bot.api.requests.filter((request) => /billing|tech/.test(agentOf(request)))).toHaveLength(1);
  expect(ticket).toMatchObject({ escalation: { kind: "budget" }, usage: { usd: 0.08 } });
  expect(ticket.card).toContain("past its $0.10 limit");
  expect(ticket.articles).toHaveLength(1);
});

test("a ticket's cost is its reported usage at list prices, with cached tokens counted once", async () => {
  const settings = "models: { triage: { model: claude-sonnet-5-6 }, checker: { model: claude-sonnet-5-6 } }";
  const bot = await startBot(db(), { model: cast({ triage: techOnly, tech: findsFilter }), settings });
  await bot.ticket(ACME);

  const { usage } = await bot.ticket(ACME);

  const reported = bot.api.usages.slice(3);
  const total = (field: keyof (typeof reported)[number]) => reported.reduce((sum, row) => sum + Number(row[field]), 0);
  const [input, output] = [total("input_tokens"), total("output_tokens")];
  const [written, read] = [total("cache_creation_input_tokens"), total("cache_read_input_tokens")];
  expect(read).toBeGreaterThan(0);
  expect(usage.tokens).toBe(input + output + written + read);
  expect(usage.usd).toBeCloseTo((input * 2 + output * 10 + written * 2.5 + read * 0.1) / 1e6, 5);
});

test("an unpriced model never shows as $0", async () => {
  const model = cast({ triage: techOnly, tech: findsFilter });
  const settings = "models: { specialists: { model: claude-next } }";
  const bot = await startBot(db(), { model, settings, extraModels: ["claude-next"] });

  const ticket = await bot.ticket(ACME);

  expect(ticket).toMatchObject({ status: "answered", usage: { usd: null } });
  expect(ticket.card).toContain("Cost: unknown, as the model is unpriced");
});

test("the limit on calls counts triage", async () => {
  const tech = () => toolCalls({ name: "check_system", input: {} });
  const bot = await startBot(db(), { model: cast({ triage: techOnly, tech }), settings: "limits: { calls: 3 }" });

  expect((await bot.ticket(ACME)).escalation).toMatchObject({ kind: "budget", cause: "calls" });
  expect(bot.api.requests).toHaveLength(3);
});

test("the day's limit holds across tickets", async () => {
  const triage = async (request: MessagesRequest) => ({
    ...(await plans({})(request)),
    usage: { output_tokens: 8_000 },
  });
  const bot = await startBot(db(), { model: cast({ triage }), settings: "limits: { dayUsd: 0.006 }" });
  await bot.ticket("First");

  expect((await bot.ticket("Second")).escalation).toMatchObject({ kind: "budget", cause: "dayUsd" });
  expect(bot.api.requests).toHaveLength(1);
});

test("a call that outlasts the ticket's working time is cut off", async () => {
  const never = gate();
  const triage = (request: MessagesRequest) => never.passed.then(() => techOnly(request));
  const bot = await startBot(db(), { model: cast({ triage }), settings: "limits: { minutes: 0.01 }" });

  expect((await bot.ticket(ACME)).escalation).toMatchObject({ kind: "budget", cause: "minutes" });
});
