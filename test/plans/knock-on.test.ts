import { expect, test } from "vitest";
import type { Decision } from "../../src/ticket/escalations/index.ts";
import { openEscalations } from "../../src/ticket/lookups.ts";
import { Policy, type Task, taskFor } from "../../src/ticket/plans/index.ts";
import type { RunOutcome } from "../../src/ticket/runs/index.ts";
import { answerOf, progressOf } from "../../src/ticket/views/index.ts";
import { declined, fact, REFUND, reported, story } from "../ticket/story.ts";

const OVER_BUDGET = { kind: "over_budget", limit: "calls" } as const;
const proposes = reported([fact("invoice")], { actions: [REFUND] });
const task = (agent: string, ...dependsOn: string[]) => taskFor(agent, "Do it", { dependsOn });
const check = taskFor("reviewer", "", { dependsOn: ["tech"], reviewOf: ["tech"] });
const plan = (...tasks: Task[]): RunOutcome => ({
  kind: "planned",
  plan: { tasks, dropped: [], unowned: null },
  customer: { status: "found", customer: { id: "cus_1", name: "Acme" } },
});

function planned(
  tasks: Task[],
  { policy = {}, ...changes }: { policy?: Partial<Policy>; team?: string[]; limits?: object } = {},
) {
  const told = story({ ...changes, policy: Policy.parse({ review: "none", ...policy }) });
  told.finish("triage", plan(...tasks));
  const open = () => openEscalations(told.ticket());
  return {
    ...told,
    open,
    statuses: () => Object.fromEntries(progressOf(told.ticket()).map(({ id, status }) => [id, status])),
    decide: (decision: Decision) =>
      told.when({ type: "Decide", escalationId: open()[0]?.id ?? "", by: { id: "U1", name: "" }, tiers: [], decision }),
    /** Makes those calls in one turn of that agent's run, which then parks. */
    calls(agent: string, ...commands: object[]) {
      const run = told.claim(agent);
      for (const [n, command] of commands.entries()) told.when({ ...run, callId: `call-${n}`, ...command } as never);
      told.when({ type: "FinishRun", ...run, outcome: { kind: "asked", questions: [] } });
    },
  };
}
const delegates = { type: "Delegate", agent: "tech", prompt: "Look" };
const asks = (waitSeconds: number | null) => ({ type: "AskAgent", to: "tech", topic: "", payload: "?", waitSeconds });

test("a parent keeps waiting for a child that the budget stopped, and a person is asked for more", () => {
  const { calls, finish, open, decide, statuses } = planned([task("billing")]);
  calls("billing", delegates);

  finish("tech", OVER_BUDGET);
  expect(open()).toMatchObject([{ kind: "budget" }]);
  decide({ type: "grant", amount: 5 });

  expect(Object.values(statuses())).toEqual(["waiting", "working"]);
});

test("a question outlives a relay that the budget stopped", () => {
  const { calls, finish, open, ticket } = planned([task("tech"), task("billing", "tech")]);
  finish("tech", reported([fact("down")]));
  calls("billing", asks(60));

  finish("tech", OVER_BUDGET);

  expect([open(), ticket().peerQuestions]).toMatchObject([[{ kind: "budget" }], [{ undeliverable: null }]]);
});

test("a grant lets through every delegation that was refused", () => {
  const { calls, finish, decide, statuses } = planned([task("billing")], { limits: { delegations: 1 } });
  calls("billing", delegates, delegates);
  finish("billing", reported([fact("invoice")]));

  decide({ type: "grant", amount: 2 });

  expect(Object.values(statuses())).toEqual(["done", "working", "working"]);
});

test("a proposal built on work that the review finally rejected is not put to an approver, nor shown as standing", () => {
  const { finish, open, ticket } = planned([task("tech"), task("billing", "tech"), check], {
    policy: { maxRework: 0 },
  });
  finish("tech", reported([fact("down")]));
  finish("billing", proposes);

  finish("reviewer", { kind: "reviewed", objections: [{ taskId: "tech", feedback: "No." }] });

  expect(open()).toMatchObject([{ cause: "rework" }]);
  expect(answerOf(ticket())).toMatchObject({
    actions: [],
    findings: Array(2).fill({ recommendation: expect.stringMatching(/^Did not pass review/) }),
  });
});

test("when a person overrules a fact, the task that was built on it is done again", () => {
  const { finish, decide, statuses } = planned([task("tech"), task("ops"), task("billing", "tech")], {
    team: ["billing", "tech", "ops"],
  });
  finish("tech", reported([fact("down", "9 hours")]));
  finish("ops", reported([fact("down", "never")]));
  finish("billing", proposes);

  decide({ type: "choose", side: 1 });

  expect(statuses()).toEqual({ tech: "done", ops: "done", billing: "working" });
});

test("sending a failed task back brings back what was skipped because of it", () => {
  const { finish, decide, statuses } = planned([task("tech"), task("billing", "tech")]);
  finish("tech", { kind: "failed", reason: "no." });

  decide({ type: "redirect", specialist: "tech", hint: "Again" });

  expect(statuses()).toEqual({ tech: "working", billing: "waiting" });
});

test("a change between waves that the budget refuses changes nothing until it is granted", () => {
  const [later, last] = [task("billing", "tech"), { ...task("billing", "billing"), id: "last" }];
  const { finish, decide, statuses } = planned([task("tech"), later, last], {
    policy: { mode: "wave" },
    limits: { delegations: 3 },
  });
  finish("tech", reported([fact("down")]));

  finish("triage", plan({ ...later, prompt: "Reworded" }, last));
  expect(statuses()).toEqual({ tech: "done", billing: "waiting", last: "waiting" });
  decide({ type: "grant", amount: 1 });

  expect(statuses()).toEqual({ tech: "done", billing: "working", last: "waiting" });
});

test("a dependent waits for whoever takes over its upstream's declined task", () => {
  const { finish, statuses, ticket } = planned([task("tech"), task("billing", "tech")], {
    team: ["billing", "tech", "ops"],
  });

  finish("tech", declined);
  expect(statuses().billing).toBe("waiting");
  finish("ops", reported([fact("down")]));

  expect(ticket().runs[2]).toMatchObject({ status: "queued", uses: ["run-2", "run-4"] });
});

test("a late reply that contradicts its asker is a conflict", () => {
  const { calls, finish, claim, when, open } = planned([task("tech"), task("billing", "tech")]);
  finish("tech", reported([fact("logs")]));
  calls("billing", asks(null));
  finish("billing", reported([fact("status", "up")]));

  const relay = claim("tech");
  when({ type: "AnswerAgent", ...relay, requestId: "req-1", facts: [fact("status", "down")] });
  when({ type: "FinishRun", ...relay, outcome: { kind: "relayed" } });

  expect(open()).toMatchObject([{ kind: "conflict" }]);
});

test("a new task that closes a cycle with earlier ones is refused, and the findings stand", () => {
  const { finish, when, open, statuses } = planned([task("tech"), task("billing", "tech")]);
  finish("tech", reported([fact("down")]));
  finish("billing", reported([fact("invoice")]));
  when({ type: "AddFollowUp", ts: "1", user: "U1", text: "More news" });

  finish("triage", plan(task("tech", "billing")));

  expect(open()).toMatchObject([{ reason: expect.stringContaining("cycle") }]);
  expect(statuses()).toEqual({ tech: "done", billing: "done" });
});
