import { expect, test } from "vitest";
import { ACME, CHANNEL } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import {
  BILLING_TASK,
  findsFilter,
  held,
  inTurn,
  plans,
  readsAs,
  reports,
  TECH_TASK,
  textOf,
} from "../support/model.ts";
import { billing, calls, everything, FILTER, findsCharge, startCrew, toolsOf } from "./crew.ts";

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

  expect(await running).toMatchObject({
    status: "answered",
    specialists: ["billing", "tech"],
    usageByAgent: { billing: { calls: 2 }, tech: { calls: 2 } },
  });
  for (const request of crew.asked("tech")) {
    expect(request.model).toBe("claude-haiku-4-5");
    expect(toolsOf(request).join()).not.toMatch(/get_invoices|delegate/);
    expect(everything(request)).toContain("Customer: Acme");
  }
  expect(everything(crew.asked("billing")[1])).not.toContain("ran with the Archived filter");
});

test("a specialist can use the means to coordinate that its file grants, and is told why when the ticket refuses", async () => {
  const asking = { type: "question", payload: "What do the records show?", to: "U0AGENT" };
  const crew = await startCrew(
    db(),
    {
      triage: plans({ tech: TECH_TASK, billing: BILLING_TASK }),
      tech: inTurn(calls("delegate", { prompt: BILLING_TASK, agent: "billing" }), findsFilter),
      billing: inTurn(
        calls("get_collaborators", {}),
        calls("ask_agent", asking),
        calls("delegate", { ...toTech, agent: "legal" }),
        calls("ask_human", { question: "Which card?", choices: [] }),
        findsCharge,
      ),
    },
    { files: { "specialists/billing.md": files["specialists/billing.md"].replace("delegate", "delegate, ask_agent") } },
  );

  const ticket = await crew.ticket(ACME);

  expect([ticket.plan.tasks.length, ticket.escalations]).toEqual([2, []]);
  expect(textOf(crew.asked("billing")[4]?.messages.at(-1))).toContain("denied by policy");
  expect(everything(crew.asked("tech")[1])).toContain("denied by policy");
  expect(everything(crew.asked("billing")[3])).toMatch(
    /\{"id":"tech","type":"agent"[\s\S]+"id":"U0AGENT","type":"person"[\s\S]+only by ask_human[\s\S]+denied by policy: There is no specialist/,
  );
});

test("closing a ticket aborts the calls in flight, a child's too, and they still count", async () => {
  const child = held(findsFilter);
  const crew = await startCrew(
    db(),
    {
      triage: plans({ billing: BILLING_TASK }),
      billing: calls("delegate", toTech),
      tech: child.turn,
      reader: readsAs("take_over"),
    },
    { files },
  );
  const closings = [
    { status: "cancelled", calls: 3, close: (ts: string) => crew.slack.remove(CHANNEL, ts) },
    { status: "resolved", calls: 4, close: (ts: string) => crew.slack.post({ threadTs: ts, text: "I'll take it" }) },
  ];

  for (const [n, { status, calls, close }] of closings.entries()) {
    const { ts } = await crew.slack.post({ text: ACME });
    await expect.poll(() => crew.asked("tech")).toHaveLength(n + 1);

    await close(ts);

    await expect.poll(() => crew.api.abandoned).toHaveLength(n + 1);
    expect(await crew.settled(ts)).toMatchObject({ status, facts: [], usage: { calls } });
  }
});
