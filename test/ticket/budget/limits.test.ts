import fc from "fast-check";
import { expect, test } from "vitest";
import { delegationsThisRound, workingMsLeft } from "../../../src/ticket/budget/index.ts";
import { boardOf } from "../../../src/ticket/facts/index.ts";
import { owed } from "../../../src/ticket/owed.ts";
import { declined, fact, planned, reported, story } from "../story.ts";

test("a plan larger than the delegation budget is refused whole", () => {
  const { finish } = story({ limits: { delegations: 1 } });

  expect(finish("triage", planned("billing", "tech"))).toMatchObject([
    { type: "DelegationDenied", reason: "budget_spent" },
    { type: "EscalationOpened", kind: "budget" },
  ]);
});

test("repeating a known fact corroborates it, and is not progress", () => {
  const { finish, ticket } = story({ team: ["billing", "tech", "legal", "sales"] });
  finish("triage", planned("billing", "tech", "legal"));
  finish("billing", reported([fact("invoice:1")]));
  finish("tech", reported([fact("invoice:1")]));

  expect(finish("legal", declined)).toMatchObject([
    { reason: "no_progress", tasks: [{ agent: "sales" }] },
    { kind: "handover" },
  ]);
  expect(boardOf(ticket()).get("invoice:1")).toMatchObject([
    { support: [{ specialist: "billing", runId: "run-2" }, { specialist: "tech" }] },
  ]);
});

test("working time counts overlapping runs once, and leaves out the queue", () => {
  const { finish, claim, when, wait, ticket } = story();
  finish("triage", planned("billing", "tech"));
  wait(600);
  const [billing, tech] = [claim("billing"), claim("tech")];
  wait(40);
  when({ type: "ReleaseRun", ...billing, reason: "busy" });
  wait(20);
  when({ type: "FinishRun", ...tech, outcome: reported([fact("a")]) });
  wait(600);

  expect(workingMsLeft(ticket())).toBe(240_000);
});

test("whatever order work arrives in, and however often, a ticket keeps to its budget and is never stranded", () => {
  const team = ["billing", "tech", "legal"];
  const step = fc.record({
    type: fc.constantFrom("ClaimRun", "FinishRun", "FinishRun", "ReleaseRun"),
    run: fc.integer({ min: 2, max: 5 }),
    attempt: fc.integer({ min: 1, max: 2 }),
    outcome: fc.constantFrom(declined, declined, reported([fact("a")]), { kind: "failed", reason: "no." } as const),
  });

  fc.assert(
    fc.property(fc.subarray(team), fc.array(step, { minLength: 60, maxLength: 120 }), (agents, steps) => {
      const { finish, when, ticket, journal } = story({ team, limits: { delegations: 2 } });
      finish("triage", planned(...agents));
      for (const { run, ...rest } of steps) when({ ...rest, runId: `run-${run}`, reason: "busy" });

      const finished = journal.flatMap((event) => (event.type === "RunFinished" ? [event.runId] : []));
      const endings = journal.filter(({ type }) => type === "TicketAnswered" || type === "EscalationOpened");
      expect(new Set(finished).size).toBe(finished.length);
      expect(delegationsThisRound(ticket())).toBeLessThanOrEqual(2);
      expect(endings).toHaveLength(owed(ticket()).length > 0 ? 0 : 1);
    }),
    { seed: 1, numRuns: 100 },
  );
});
