import { expect, test } from "vitest";
import { conflictsOf } from "../../../src/ticket/facts/index.ts";
import { article, DUPLICATE, findsDuplicate, refund, triaged } from "../cases.ts";
import { AGENT, task } from "../posted.ts";
import { fact, planned, reported, story } from "../story.ts";

test("two values for one fact are both kept, and a person is asked", () => {
  const { finish, ticket } = story();
  finish("triage", planned("billing", "tech"));
  finish("billing", reported([fact("invoice:1", "paid")]));

  expect(finish("tech", reported([fact("invoice:1", "open")]))).toMatchObject([{ kind: "conflict" }]);
  expect(conflictsOf(ticket())[0]?.sides).toMatchObject([
    { specialists: ["billing"], says: "paid" },
    { specialists: ["tech"], says: "open" },
  ]);
});

test("a conflict shows both sides with their sources, and the side that a person chooses goes on", () => {
  const refunds = (units: number, id: string) =>
    reported([DUPLICATE, article(id, "The policy")], { actions: [refund(units)], reply: `About $${units}.` });
  const ticket = triaged(["billing", "retention"], { team: ["billing", "retention"] });
  ticket.finish("billing", refunds(149, "kb-202"));
  ticket.finish("retention", refunds(100, "kb-207"));
  for (const copy of [ticket.card(), ticket.copies()[0]])
    expect(copy).toMatch(
      /Billing: Refund \$149\.00.+\nSources: .+kb-202\)\nRetention: Refund \$100\.00.+\nSources: .+kb-207/,
    );

  ticket.form(AGENT, "choose").submit({ side: "1" });

  expect(ticket.view()).toMatchObject({
    escalation: { kind: "approval" },
    actions: [{ amount: 100 }],
    draft: "Thanks for writing in.\n\nAbout $100.",
  });
  for (const copy of [ticket.card(), ticket.copies()[0]]) expect(copy).toContain("@U0AGENT chose “Refund $100.00");
});

test("when a person overrules a fact, the task that was built on it is done again", () => {
  const ticket = triaged(["tech", "ops", task("billing", { after: ["tech"] })], { team: ["billing", "tech", "ops"] });
  ticket.finish("tech", reported([fact("down", "9 hours")]));
  ticket.finish("ops", reported([fact("down", "never")]));
  ticket.finish("billing", findsDuplicate);

  ticket.decide(AGENT, { type: "choose", side: 1 });

  expect(ticket.statuses()).toEqual({ tech: "done", ops: "done", billing: "working" });
});
