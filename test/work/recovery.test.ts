import { expect, test } from "vitest";
import { runJob } from "../../src/work/jobs/run.ts";
import { TIMINGS } from "../../src/work/timings.ts";
import { ACME, CHANNEL, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { apiError, toolCalls } from "../support/messages-api/replies.ts";
import { agentOf, cast, findsFilter, held, inTurn, plans, reports, TECH_TASK } from "../support/model.ts";

const db = useDatabase();
const triage = plans({ tech: TECH_TASK });
const searches = () => toolCalls({ name: "search_kb", input: { query: "export queue" } });

test("a restart with an empty Redis finishes the ticket on its one card, repeating only the call in flight", async () => {
  const call = held(findsFilter);
  const first = await startBot(db(), { model: cast({ triage, tech: inTurn(searches, call.turn) }) });
  const { ts } = await first.slack.post({ text: ACME });
  await call.started;
  await first.slack.until(() => first.slack.thread(CHANNEL, ts).length === 2);
  await first.stop();

  // The API has moved too, so its thinking blocks are checked against the conversation alone.
  const files = { "specialists/tech.md": "---\nscope: Exports.\n---\nYou are the technical specialist, reworded." };
  const second = await startBot(db(), { model: cast({ tech: findsFilter }), slack: first.slack, files });
  const ticket = await second.settled(ts);

  expect(ticket.status).toBe("answered");
  expect(ticket.replies).toHaveLength(1);
  expect(second.api.requests.map(agentOf)).toEqual(["tech", "checker"]);
  expect(second.api.requests[0]).toEqual(first.api.requests.at(-1));
});

test("with the shipped timings, a failed call is tried again after a second", async () => {
  const model = cast({ triage, tech: inTurn(() => apiError(500), findsFilter) });
  const bot = await startBot(db(), { model, timings: TIMINGS });

  const { status, events } = await bot.ticket(ACME);

  const at = (type: string) => Date.parse(events.findLast((event) => event.type === type)?.at ?? "");
  expect(status).toBe("answered");
  expect(at("RunClaimed") - at("RunReleased")).toBeGreaterThanOrEqual(1_000);
});

test("when a job runs twice at once, only the later attempt counts, and both are booked", async () => {
  const slow = held(reports(["the status filter is the usual cause"], { recommendation: "The stale attempt." }));
  const bot = await startBot(db(), { model: cast({ triage, tech: inTurn(slow.turn, findsFilter) }) });
  const { ts } = await bot.slack.post({ text: ACME });
  await slow.started;

  await runJob({ ticketId: 1, runId: "run-2" }, bot.services, new AbortController().signal);
  slow.release();

  const ticket = await bot.settled(ts);
  expect(ticket.usageByAgent.tech?.calls).toBe(2);
  expect(ticket.answer).toContain("exp_7731 ran with the Archived filter");
  expect(ticket.events.filter(({ type }) => type === "RunFinished")).toHaveLength(2);
});
