import { expect, test } from "vitest";
import { DUPLICATE, EMPTY_EXPORT, findsCharge, outOfCalls, triaged } from "../cases.ts";
import { AGENT } from "../posted.ts";
import { fact, reported } from "../story.ts";

function waitingForTech() {
  const ticket = triaged(["billing"]);
  ticket.delegates("billing", "tech");
  ticket.parks("billing");
  return ticket;
}

test("a parent keeps waiting for a child that the budget stopped, and a person is asked for more", () => {
  const ticket = waitingForTech();

  ticket.finish("tech", outOfCalls);
  expect(ticket.open()).toMatchObject([{ kind: "budget" }]);
  ticket.decide(AGENT, { type: "grant", amount: 5 });

  expect(Object.values(ticket.statuses())).toEqual(["waiting", "working"]);
});

test("two that keep passing work to each other stop inside one budget, and hand over both findings", () => {
  const ticket = triaged(["billing"]);

  for (let pass = 0; pass < 3; pass++) {
    ticket.delegates("billing", "tech");
    ticket.parks("billing");
    expect(ticket.delegates("tech", "billing")).toMatchObject([{ reason: expect.stringContaining("depth of 2") }]);
    ticket.finish("tech", reported([EMPTY_EXPORT, fact(`log ${pass}`)]));
  }
  expect(ticket.delegates("billing", "tech")[0]).toMatchObject({ reason: "The ticket has used its 4 delegations." });
  ticket.finish("billing", findsCharge);

  expect(ticket.view()).toMatchObject({ status: "escalated", escalation: { kind: "budget" } });
  expect(ticket.view().plan.tasks).toHaveLength(4);
  expect(ticket.card()).toContain(DUPLICATE.value);
  expect(ticket.card()).toContain(EMPTY_EXPORT.value);
});

test("cancelling reaches the children", () => {
  const ticket = waitingForTech();
  ticket.start("tech");

  ticket.deletePost();

  expect(ticket.state().runs.slice(1)).toMatchObject([{ status: "withdrawn" }, { status: "withdrawn" }]);
});
