import fc from "fast-check";
import { expect, test } from "vitest";
import { openTicket } from "../../src/store/journal.ts";
import { reserveCall } from "../../src/store/reservations.ts";
import { admitModelCall } from "../../src/ticket/budget/index.ts";
import { useDatabase } from "../support/database.ts";
import { opening } from "../ticket/story.ts";

const db = useDatabase();
const CALL = { runId: "run-1", attempt: 1, agent: "triage", engine: "claude", model: "m", priced: true } as const;

// Amounts are a few millionths of a dollar, so that many calls land exactly on a limit or just past it.
const microUsd = fc.integer({ min: 0, max: 4 });
/** Calls that are made at the same moment, and so share a statement. Limits can differ from one to the next. */
const burst = fc.record({
  costs: fc.array(microUsd, { minLength: 1, maxLength: 3 }),
  calls: fc.integer({ min: 1, max: 6 }),
  capMicroUsd: fc.integer({ min: 1, max: 10 }),
});

test("the SQL admits the calls that the pure rule does, and refuses the others for the same reason", async () => {
  const seen = new Set<string>();

  await fc.assert(
    fc.asyncProperty(fc.array(burst, { minLength: 1, maxLength: 4 }), async (bursts) => {
      const [{ id: ticketId } = expect.unreachable()] = await openTicket(db(), "test", opening());
      const spent = { calls: 0, ticketMicroUsd: 0 };

      for (const { costs, calls, capMicroUsd } of bursts) {
        const ticket = opening({ limits: { calls, ticketUsd: capMicroUsd / 1e6 } });
        const results = await Promise.all(
          costs.map((microUsd) => reserveCall(db(), { ...CALL, ticketId, microUsd }, ticket)),
        );

        // Calls made at once may be admitted in any order, and their ids say which it was.
        const admitted = results.flatMap((result) => ("refused" in result ? [] : [result]));
        const states = [{ ...spent }];
        for (const { reserved } of admitted.toSorted((a, b) => a.callId - b.callId)) {
          expect(admitModelCall(spent, reserved, ticket.limits)).toEqual({ admitted: true });
          spent.calls++;
          spent.ticketMicroUsd += reserved;
          states.push({ ...spent });
        }
        for (const [index, result] of results.entries()) {
          seen.add("refused" in result ? result.refused : "admitted");
          if (!("refused" in result)) continue;
          const rulings = states.map((state) => admitModelCall(state, costs[index] ?? 0, ticket.limits));
          expect(rulings).toContainEqual({ admitted: false, reason: result.refused });
        }
      }
    }),
    { seed: 1, numRuns: 40 },
  );

  expect([...seen].sort()).toEqual(["admitted", "calls", "ticketUsd"]);
});
