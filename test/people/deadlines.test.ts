import { expect, test } from "vitest";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { sampleLedger } from "../../src/store/schema.ts";
import { ACME, APPROVERS, DPA, startBot } from "../support/bot.ts";
import { hoursPass } from "../support/clock.ts";
import { useDatabase } from "../support/database.ts";
import { toolCalls } from "../support/messages-api/replies.ts";
import { cast, findsFilter, inTurn, plans, TECH_TASK, textOf } from "../support/model.ts";

const db = useDatabase();

test("an approval gets a reminder, then a backup approver, then expires, with a restart before each", async () => {
  let bot = await startBot(db(), { settings: APPROVERS });
  const { ts } = await bot.ticket(ACME);
  async function later(hours: number, happened: string) {
    await bot.stop();
    hoursPass(hours);
    bot = await startBot(db(), { settings: APPROVERS, slack: bot.slack });
    await expect.poll(async () => (await bot.settled(ts)).thread.join("\n")).toContain(happened);
    return bot.settled(ts);
  }

  expect((await later(1.1, "still waiting")).thread.slice(2)).toEqual([
    expect.stringContaining("@U0LEAD BL-1 is still waiting"),
  ]);
  expect((await later(3, "Can you take it?")).thread.slice(3)).toEqual([expect.stringContaining("@U0FINANCE")]);
  const ticket = await later(20, "Expired");

  expect(ticket.escalations).toMatchObject([
    { kind: "approval", status: "expired", decided: null },
    { cause: "expired" },
  ]);
  expect(ticket.actions).toMatchObject([{ status: "withdrawn" }, { status: "withdrawn" }]);
  expect(ticket.thread.join("\n")).not.toMatch(/reject|\[ Approve/i);
  expect(await db().select().from(sampleLedger)).toEqual([]);
});

test("a form left open past the deadline approves nothing, and nobody is reminded of what has expired", async () => {
  const bot = await startBot(db(), { settings: APPROVERS });
  const { ts } = await bot.ticket(ACME);
  const form = await bot.form("approve", { ts, user: "U0LEAD" });

  hoursPass(25);

  expect(renderMessage((await form.submit()).view ?? {})).toContain("Expired");
  expect((await bot.settled(ts)).thread.slice(2)).toEqual([expect.stringContaining("Nobody decided")]);
  expect(await db().select().from(sampleLedger)).toEqual([]);
});

test("when a question expires, its specialist goes on without the answer", async () => {
  const asks = () => toolCalls({ name: "ask_human", input: { question: "Which month?", choices: [] } });
  const bot = await startBot(db(), {
    model: cast({ triage: plans({ tech: TECH_TASK }), tech: inTurn(asks, findsFilter) }),
  });
  const { ts } = await bot.ticket(ACME);

  hoursPass(25);

  await expect.poll(async () => (await bot.settled(ts)).status).toBe("answered");
  expect(textOf(bot.api.requests.at(-1)?.messages.at(-1))).toContain("Nobody answered in time");
});

test("a handover calls on the approvers, and then waits for as long as it takes", async () => {
  const bot = await startBot(db(), { settings: APPROVERS });
  const { ts } = await bot.ticket(DPA);

  hoursPass(100);

  await expect.poll(async () => (await bot.settled(ts)).thread[1]).toContain("@U0LEAD Nobody has got to BL-1");
  expect((await bot.settled(ts)).escalation).toMatchObject({ kind: "handover", status: "open" });
});
