import { expect, test } from "vitest";
import { ACME, startBot } from "../support/bot.ts";
import { hoursPass } from "../support/clock.ts";
import { useDatabase } from "../support/database.ts";
import { toolCalls } from "../support/messages-api/replies.ts";
import { agentOf, cast, findsFilter, inTurn, plans, TECH_TASK, textOf } from "../support/model.ts";

const db = useDatabase();
const techOnly = plans({ tech: TECH_TASK });
const question = (words: string, ...choices: string[]) => ({ name: "ask_human", input: { question: words, choices } });

type Bot = Awaited<ReturnType<typeof startBot>>;
const lastTold = ({ api }: Bot, agent: string) =>
  textOf(api.requests.findLast((r) => agentOf(r) === agent)?.messages.at(-1));

test("ask_human parks a run across a restart, and each of its three questions gets its own answer, or none", async () => {
  const asks = () =>
    toolCalls({ name: "check_system", input: {} }, question("Which month?"), question("Which format?", "CSV", "Excel"));
  const first = await startBot(db(), { model: cast({ triage: techOnly, tech: asks }) });
  const { ts } = await first.ticket(ACME);
  await first.stop();
  const tech = inTurn(() => toolCalls(question("Which browser?"), question("Which country?")), findsFilter);
  const bot = await startBot(db(), { model: cast({ tech }), slack: first.slack });

  await bot.decide("answer", { ts, showing: "Which format?" }, { answer: "1" });
  const { escalations } = await bot.decide("answer", { ts, showing: "Which month?" }, { answer: "November" });
  expect(lastTold(bot, "tech")).toMatch(/^(\[o\d+\] as above\n)+\[o\d+\] November\n\[o\d+\] Excel$/);
  expect(escalations).toHaveLength(3);

  hoursPass(25);
  await expect.poll(() => bot.settled(ts)).toMatchObject({ status: "answered", usage: { calls: 5 } });
  expect(lastTold(bot, "tech")).toContain("Nobody answered in time");
});

test("a spent budget shows what was spent, and a grant lets the run go on from where it stopped", async () => {
  const tech = inTurn(() => toolCalls({ name: "search_kb", input: { query: "queue" } }), findsFilter);
  const bot = await startBot(db(), { model: cast({ triage: techOnly, tech }), settings: "limits: { calls: 2 }" });
  const { ts, card } = await bot.ticket(ACME);
  expect(card).toMatch(/used the 2 model calls.+Spent so far: \$0\.0/);

  expect(await bot.decide("grant", { ts })).toMatchObject({ status: "answered", usage: { calls: 4 } });
});
