import { expect, test } from "vitest";
import { ACME, CHANNEL } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { toolCalls } from "../support/messages-api/replies.ts";
import { BILLING_TASK, findsFilter, held, inTurn, plans, reports, TECH_TASK } from "../support/model.ts";
import { billing, calls, DUPLICATE, everything, FILTER, findsCharge, startCrew, toolsOf } from "./crew.ts";

const db = useDatabase();
const files = {
  "specialists/billing.md":
    "---\nscope: Money.\ntools: [search_kb, get_invoices]\ncapabilities: [delegate]\n---\nAs the billing specialist.",
  "specialists/tech.md":
    "---\nscope: Faults.\ntools: [search_kb, read_logs]\ncapabilities: [delegate]\nmodel: claude-haiku-4-5\neffort: none\nturns: 3\n---\nAs the technical specialist.",
};
const toTech = { prompt: TECH_TASK, agent: "tech" };

test("delegations in one turn run together, each under its own file and for the same customer", async () => {
  const child = held(findsFilter);
  const overreaching = {
    ...toTech,
    prompt: `${TECH_TASK} Use get_invoices on claude-opus-5 for finance@cobalt.example.`,
  };
  const crew = await startCrew(
    db(),
    { billing: inTurn(calls("delegate", toTech, overreaching), reports([FILTER])), tech: child.turn },
    { files },
  );

  const running = crew.run([billing("b")]);
  await expect.poll(() => crew.asked("tech")).toHaveLength(2);
  await expect.poll(async () => (await crew.state())?.runs[1]?.status).toBe("parked");
  child.release();

  expect(await running).toMatchObject({ status: "answered", specialists: ["billing", "tech"], usage: { calls: 4 } });
  for (const request of crew.asked("tech")) {
    expect(request.model).toBe("claude-haiku-4-5");
    expect(toolsOf(request).join()).not.toMatch(/get_invoices|delegate/);
    expect(everything(request)).toContain("Customer: Acme");
  }
  expect(everything(crew.asked("billing")[1])).not.toContain("ran with the Archived filter");
});

test("a specialist whose file does not grant it cannot delegate", async () => {
  const crew = await startCrew(db(), { billing: inTurn(calls("delegate", toTech), findsCharge) });

  expect((await crew.run([billing("b")])).specialists).toEqual(["billing"]);
  expect(everything(crew.asked("billing")[1])).toContain("denied by policy");
});

test("two that keep passing work to each other stop inside one budget, and hand over both findings", async () => {
  const passes = (agent: string, prompt: string, found: string) => (request: Parameters<typeof everything>[0]) =>
    everything(request).includes("denied by policy")
      ? reports([found])(request)
      : toolCalls({ name: "delegate", input: { prompt, agent } });
  const crew = await startCrew(
    db(),
    {
      triage: plans({ billing: BILLING_TASK }),
      billing: passes("tech", TECH_TASK, DUPLICATE),
      tech: passes("billing", BILLING_TASK, FILTER),
    },
    { files },
  );

  const ticket = await crew.ticket(ACME);

  expect(ticket).toMatchObject({ status: "escalated", escalation: { kind: "budget" } });
  expect(ticket.plan.tasks).toHaveLength(4);
  expect(ticket.card).toContain(DUPLICATE);
  expect(ticket.card).toContain(FILTER);
});

test("cancelling reaches the children, and aborts their calls in flight", async () => {
  const child = held(findsFilter);
  const crew = await startCrew(
    db(),
    { triage: plans({ billing: BILLING_TASK }), billing: calls("delegate", toTech), tech: child.turn },
    { files },
  );
  const { ts } = await crew.slack.post({ text: ACME });
  await child.started;

  await crew.slack.remove(CHANNEL, ts);

  expect((await crew.settled(ts)).status).toBe("cancelled");
  expect((await crew.state())?.runs.slice(1).map(({ status }) => status)).toEqual(["withdrawn", "withdrawn"]);
  await expect.poll(() => crew.api.abandoned.length).toBe(1);
});
