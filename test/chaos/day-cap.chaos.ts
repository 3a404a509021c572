import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { DAY_MS } from "../../src/common/dates.ts";
import { calls, daySpend } from "../../src/store/schema.ts";
import { owed } from "../../src/ticket/owed.ts";
import { agentOf, cast, gate, plans, reports, TECH_TASK } from "../support/model.ts";
import { endingOf } from "./endings.ts";
import type { Player } from "./model-faults.ts";
import { startRig } from "./rig.ts";
import { textOf } from "./tickets.ts";

const TICKETS = 36;
const CALLS_THAT_FIT = 12;
/** Only a specialist's output costs anything here: 16,000 tokens at $5 a million. It always writes that much. */
const CALL_MICRO_USD = 80_000;
const FREE = "input: 0, cacheWrite5m: 0, cacheWrite1h: 0, cacheRead: 0";
const SETTINGS = `
search: { meaning: false }
limits: { dayUsd: ${((CALLS_THAT_FIT + 0.5) * CALL_MICRO_USD) / 1e6} }
prices: { claude-haiku-5-5: { ${FREE}, output: 0 }, claude-sonnet-5-6: { ${FREE}, output: 5 } }`;

test("three workers that race for the last of the day's budget spend what is left, and no more", async () => {
  // The budget is renewed at midnight, UTC.
  const leftOfDayMs = DAY_MS - (Date.now() % DAY_MS);
  if (leftOfDayMs < 90_000) await setTimeout(leftOfDayMs);

  // Every ticket is held in triage, so that all their specialists reserve at once.
  const start = gate();
  const racers: number[] = [];
  const answers = cast({ triage: plans({ tech: TECH_TASK }), tech: reports(["the status filter is the usual cause"]) });
  const player: Player = async (request, worker) => {
    if (agentOf(request) === "triage" && racers.push(worker) === TICKETS) start.open();
    await start.passed;
    return { ...(await answers(request)), usage: { output_tokens: request.max_tokens } };
  };
  const rig = await startRig(player, SETTINGS);

  for (let n = 0; n < TICKETS; n++) await rig.slack.post({ text: textOf(n * 10 + 2) });
  await expect
    .poll(async () => (await rig.tickets()).filter(({ ticket }) => owed(ticket).length === 0))
    .toHaveLength(TICKETS);
  await rig.finish();

  expect(new Set(racers).size).toBe(3);
  expect(rig.claude.requests.filter((request) => agentOf(request) === "tech")).toHaveLength(CALLS_THAT_FIT);
  expect((await rig.tickets()).map(({ ticket }) => endingOf(ticket)).sort()).toEqual([
    ...Array(CALLS_THAT_FIT).fill("answered"),
    ...Array(TICKETS - CALLS_THAT_FIT).fill("dayUsd"),
  ]);
  const spent = CALLS_THAT_FIT * CALL_MICRO_USD;
  expect(await rig.db.select().from(daySpend)).toMatchObject([{ microUsd: spent }]);
  expect((await rig.db.select().from(calls)).reduce((sum, { microUsd }) => sum + microUsd, 0)).toBe(spent);
});
