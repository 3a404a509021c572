import { expect, test } from "vitest";
import { collaboratorsOf } from "../../../src/ticket/peer-questions/index.ts";
import type { RunOutcome } from "../../../src/ticket/runs/index.ts";
import { fails, findsCharge, findsFilter, outOfCalls, triaged } from "../cases.ts";
import { AGENT, task } from "../posted.ts";
import { fact, reported } from "../story.ts";

const relayed: RunOutcome = { kind: "relayed" };
const STATUS = fact("status", "Every component is up");

/** Tech has finished, so a relay answers in its place. */
function billingAsksTech(waitSeconds: number | null) {
  const ticket = triaged(["tech", task("billing", { after: ["tech"] })]);
  ticket.finish("tech", findsFilter);
  ticket.asksAgent("billing", "tech", waitSeconds);
  if (waitSeconds !== null) ticket.parks("billing");
  return ticket;
}

test("an agent sees who is on the ticket", () => {
  expect(collaboratorsOf(triaged(["tech", "billing"]).state())).toMatchObject([
    { id: "tech", type: "agent", role: "tech", task: "A task for tech", status: "queued", run_id: "run-2" },
    { id: "billing", type: "agent" },
    { id: AGENT, type: "person" },
  ]);
});

test.for([
  ["a person", AGENT, "only by ask_human"],
  ["an agent that is not on the ticket", "legal", "No other agent"],
  ["itself", "billing", "No other agent"],
] as const)("an agent cannot ask %s", ([, to, why]) => {
  expect(triaged(["tech", "billing"]).asksAgent("billing", to)).toMatchObject([
    { type: "AgentAsked" },
    { type: "RequestUndeliverable", reason: expect.stringContaining(why) },
  ]);
});

test("a relay cannot ask", () => {
  expect(billingAsksTech(60).asksAgent("tech", "billing").at(-1)).toMatchObject({ type: "RequestUndeliverable" });
});

test.for([relayed, fails])("when the relay ends as $kind with no answer, the asker goes on", (outcome) => {
  const ticket = billingAsksTech(60);

  ticket.finish("tech", outcome);
  ticket.finish("billing", findsCharge);

  expect(ticket.state().peerQuestions).toMatchObject([{ undeliverable: "tech could not answer." }]);
  expect(ticket.view().status).toBe("answered");
});

test("a question outlives a relay that the budget stopped", () => {
  const ticket = billingAsksTech(60);

  ticket.finish("tech", outOfCalls);

  expect([ticket.open(), ticket.state().peerQuestions]).toMatchObject([
    [{ kind: "budget" }],
    [{ undeliverable: null }],
  ]);
});

test("a wait ends after an hour at most, and the question can still be answered", () => {
  const ticket = billingAsksTech(99_999);

  ticket.hoursPass(0.99);
  expect(ticket.statuses().billing).toBe("waiting");
  ticket.hoursPass(0.02);
  expect(ticket.statuses().billing).toBe("working");

  ticket.answersAgent("tech", STATUS);
  expect(ticket.state().peerQuestions).toMatchObject([{ timedOut: true, reply: { facts: [STATUS] } }]);
});

test("an answer that comes after its asker has finished still reaches the findings", () => {
  const ticket = billingAsksTech(null);
  ticket.finish("billing", findsCharge);

  ticket.answersAgent("tech", STATUS);
  ticket.finish("tech", relayed);

  expect(ticket.view().answer).toMatch(/in answer to a question from billing\.\n- Every component/);
});

test("a late reply that contradicts its asker is a conflict", () => {
  const ticket = billingAsksTech(null);
  ticket.finish("billing", reported([STATUS]));

  ticket.answersAgent("tech", { ...STATUS, value: "The API is down" });
  ticket.finish("tech", relayed);

  expect(ticket.open()).toMatchObject([{ kind: "conflict" }]);
});
