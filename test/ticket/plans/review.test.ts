import { expect, test } from "vitest";
import { timeline } from "../../../src/cli/print/timeline.ts";
import {
  accepts,
  awaitingApproval,
  EMPTY_EXPORT,
  fails,
  findsCharge,
  findsDuplicate,
  findsFilter,
  rejects,
  triaged,
} from "../cases.ts";
import { posted, reviewOf, task } from "../posted.ts";
import { fact, reported } from "../story.ts";

const underReview = () => awaitingApproval({ policy: { review: "money" } });

test("a proposal that moves money is reviewed before an approver is asked", () => {
  const ticket = underReview();
  expect([ticket.atWork(), ticket.open()]).toEqual([["review of billing"], []]);

  ticket.finish("reviewer", accepts);

  expect(ticket.open()).toMatchObject([{ kind: "approval" }]);
});

test("rework reruns the task with its feedback, and all that used it, while an independent branch goes on", () => {
  const dependent = (id: string) => task("billing", { id, after: ["tech"] });
  const ticket = triaged([
    "tech",
    dependent("finished"),
    dependent("running"),
    task("billing", { id: "apart" }),
    reviewOf("tech"),
  ]);
  ticket.start("apart");
  ticket.finish("tech", findsFilter);
  ticket.finish("finished", reported([EMPTY_EXPORT]));
  ticket.start("running");

  ticket.finish("reviewer", rejects("tech", "That is the wrong export."));
  expect(ticket.state().runs.findLast(({ agent }) => agent === "tech")?.redo?.feedback).toEqual([
    "That is the wrong export.",
  ]);
  ticket.finish("tech", reported([fact("the other export")]));
  ticket.finish("reviewer", accepts);
  for (const id of ["finished", "running", "apart"]) ticket.finish(id, findsCharge);

  const view = ticket.view();
  expect(view.status).toBe("answered");
  expect(Object.fromEntries(view.plan.tasks.map(({ id, attempts }) => [id, attempts]))).toEqual({
    tech: 2,
    finished: 2,
    running: 2,
    apart: 1,
    reviewer: 2,
  });
  expect(JSON.stringify([view.facts, view.answer])).not.toContain(EMPTY_EXPORT.value);
  expect(timeline(view, ticket.journal)).toMatch(
    /Planned: finished \(billing\), after tech[\s\S]+reviewer rejected tech: “That is the wrong export.”[\s\S]+running \(billing\) was invalidated[\s\S]+tech started, attempt 2/,
  );
});

test("a reviewer that always rejects ends with a person, who gets the history and no approval to give", () => {
  const ticket = triaged(["billing"], { policy: { review: "money" } });

  for (const feedback of ["First.", "Second.", "Third."]) {
    ticket.finish("billing", findsDuplicate);
    ticket.finish("reviewer", rejects("billing", feedback));
  }

  expect(ticket.view().escalations).toMatchObject([{ kind: "handover", cause: "rework" }]);
  expect(ticket.card()).toContain("3 times: 1. First. 2. Second. 3. Third.");
  expect(ticket.atWork()).toEqual([]);
});

test("a plan can allow no rework", () => {
  const ticket = posted();
  ticket.triage(["tech", reviewOf("tech")], { policy: { maxRework: 0 } });
  ticket.finish("tech", findsFilter);

  ticket.finish("reviewer", rejects("tech", "No."));

  expect(ticket.statuses().tech).toBe("rejected");
  expect(ticket.view()).toMatchObject({ escalation: { cause: "rework" }, draft: null });
});

test("a proposal whose review fails is not put to an approver", () => {
  const ticket = underReview();

  ticket.finish("reviewer", fails);

  expect(ticket.view().escalations).toMatchObject([{ reason: expect.stringContaining("Reviewer could not finish") }]);
});

test("a proposal built on work that the review finally rejected is not put to an approver, nor shown as standing", () => {
  const ticket = triaged(["tech", task("billing", { after: ["tech"] }), reviewOf("tech")], {
    policy: { maxRework: 0 },
  });
  ticket.finish("tech", findsFilter);
  ticket.finish("billing", findsDuplicate);

  ticket.finish("reviewer", rejects("tech", "No."));

  expect(ticket.open()).toMatchObject([{ cause: "rework" }]);
  expect(ticket.view().actions).toEqual([]);
  expect(ticket.view().answer).toMatch(/^Tech: Did not pass review[\s\S]+\nBilling: Did not pass review/);
});
