import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { Limits } from "../../../src/ticket/budget/index.ts";
import { decide } from "../../../src/ticket/decide.ts";
import { Deadlines } from "../../../src/ticket/escalations/index.ts";
import { replay } from "../../../src/ticket/evolve.ts";
import { Policy } from "../../../src/ticket/plans/index.ts";
import { EVENT_VERSION, readEvents } from "../../../src/ticket/upcast/index.ts";
import { task } from "../posted.ts";
import { planned } from "../story.ts";

const at = "2026-06-01T09:00:00.000Z";
const WORDS = "Quokka was charged twice";

/** As release 0.1.0 stored it. */
function version1Opening(limits: Partial<Limits>) {
  const event = {
    type: "TicketOpened",
    text: WORDS,
    name: null,
    slack: { channel: "C1", ts: "1.0" },
    shadowOf: null,
    escalationsChannel: null,
    canAct: true,
    author: null,
    engine: "rules",
    mode: "team",
    team: ["billing", "tech", "legal", "sales", "ops"],
    policy: Policy.parse({}),
    limits,
    deadlines: Deadlines.parse({}),
    sampleRecords: false,
  };
  return { version: 1, at, event };
}

function errorFrom(version: number, event: object): Error {
  try {
    readEvents([version1Opening({}), { version, at, event }]);
  } catch (error) {
    return error as Error;
  }
  return expect.unreachable("The event was read.");
}

test.for(Limits.keyof().options)(
  "a version 1 opening that lacks %s gets its default, and keeps its other limits",
  (name) => {
    const defaults = Limits.parse({});
    const pinned = Object.fromEntries(Object.keys(defaults).flatMap((other) => (other === name ? [] : [[other, 1]])));

    expect(replay(readEvents([version1Opening(pinned)]))?.limits).toEqual({ ...pinned, [name]: defaults[name] });
  },
);

test("the default of a limit that a version 1 opening lacks is enforced", () => {
  const later = [
    { type: "RunQueued", runId: "run-1", kind: "triage", task: task("triage") },
    { type: "RunClaimed", runId: "run-1", attempt: 1 },
  ];
  const ticket = replay(
    readEvents([version1Opening({ calls: 7 }), ...later.map((event) => ({ version: 1, at, event }))]),
  );
  const afterPlan = (...agents: string[]) =>
    decide(ticket, { type: "FinishRun", runId: "run-1", attempt: 1, outcome: planned(...agents) }, new Date(at)).at(-1);

  expect(afterPlan("billing", "tech", "legal", "sales")).toMatchObject({ type: "RunQueued" });
  expect(afterPlan("billing", "tech", "legal", "sales", "ops")).toMatchObject({
    type: "EscalationOpened",
    cause: "delegations",
  });
});

describe.for([1, EVENT_VERSION])("in version %i", (version) => {
  test("an event of an unknown type is refused, by an error that holds none of its words", () => {
    const error = errorFrom(version, { type: "TicketMerged", text: WORDS });

    expect(error.message).toBe("A stored TicketMerged event is malformed at type.");
    expect(inspect(error, { depth: null })).not.toContain("Quokka");
  });

  test("an unknown kind of action is refused, by an error that holds none of its words", () => {
    const actions = [{ type: "send_flowers", target: WORDS }];
    const error = errorFrom(version, { type: "RemedyApproved", escalationId: "esc-1", customerId: WORDS, actions });

    expect(error.message).toBe("A stored RemedyApproved event is malformed at actions.0.");
    expect(inspect(error, { depth: null })).not.toContain("Quokka");
  });
});
