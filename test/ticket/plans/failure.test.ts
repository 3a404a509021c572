import { expect, test } from "vitest";
import { boardOf } from "../../../src/ticket/facts/index.ts";
import { fails, findsCharge, triaged } from "../cases.ts";
import { AGENT, posted, task } from "../posted.ts";
import { fact, planned, reported, story } from "../story.ts";

test.for([
  { outcome: reported([fact("a")], { confidence: "low" }), cause: "low_confidence" },
  { outcome: reported([fact("a")], { verdict: "needs_person" }), cause: "needs_person" },
  { outcome: { kind: "failed", reason: "it broke." } as const, cause: "failed" },
])("$cause in one part hands the ticket over, with the other part's facts", ({ outcome, cause }) => {
  const { finish, ticket } = story();
  finish("triage", planned("billing", "tech"));
  finish("billing", reported([fact("b")]));

  expect(finish("tech", outcome)).toMatchObject([{ kind: "handover", cause }]);
  expect(boardOf(ticket()).has("b")).toBe(true);
});

test.for([
  { onFailure: undefined, statuses: { broken: "failed", after: "skipped", apart: "done" } },
  { onFailure: "continue", statuses: { broken: "failed", after: "done", apart: "done" } },
  { onFailure: "fail_fast", statuses: { broken: "failed", after: "skipped", apart: "skipped" } },
] as const)("with the failure policy $onFailure, the answer says what failed", ({ onFailure, statuses }) => {
  const ticket = posted();
  ticket.triage(
    [
      task("tech", { id: "broken" }),
      task("billing", { id: "after", after: ["broken"] }),
      task("billing", { id: "apart" }),
    ],
    { policy: onFailure ? { onFailure } : {} },
  );
  ticket.start("apart");

  ticket.finish("broken", fails);
  for (const id of ticket.atWork()) ticket.finish(id, findsCharge);

  expect(ticket.statuses()).toEqual(statuses);
  expect(ticket.view()).toMatchObject({
    draft: null,
    escalation: { reason: expect.stringContaining('(task "broken") could not finish') },
  });
});

test("sending a failed task back brings back what was skipped because of it", () => {
  const ticket = triaged(["tech", task("billing", { after: ["tech"] })]);
  ticket.finish("tech", fails);

  ticket.decide(AGENT, { type: "redirect", specialist: "tech", hint: "Again" });

  expect(ticket.statuses()).toEqual({ tech: "working", billing: "waiting" });
});
