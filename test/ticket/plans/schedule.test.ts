import { expect, test } from "vitest";
import { findsCharge, findsFilter, triaged } from "../cases.ts";
import { AGENT, task } from "../posted.ts";
import { declined, fact, planned, reported, story } from "../story.ts";

const billingAfterTech = ["tech", task("billing", { after: ["tech"] })];

test("a ticket is answered only when its last specialist has reported", () => {
  const { finish } = story();
  finish("triage", planned("billing", "tech"));

  expect(finish("tech", reported([fact("a")]))).toEqual([]);
  expect(finish("billing", reported([fact("b")]))).toMatchObject([{ type: "TicketAnswered" }]);
});

test("a ticket that every specialist declines goes to a person", () => {
  const { finish } = story();
  finish("triage", planned("tech"));

  expect(finish("tech", declined)).toMatchObject([
    { type: "RunQueued", task: { agent: "billing", prompt: "A task for tech" } },
  ]);
  expect(finish("billing", declined)).toMatchObject([{ type: "EscalationOpened", cause: "nobody" }]);
});

test("a task waits for the one that it depends on, and the card shows the progress", () => {
  const ticket = triaged(billingAfterTech);
  expect(ticket.atWork()).toEqual(["tech"]);

  ticket.finish("tech", findsFilter);

  expect(ticket.atWork()).toEqual(["billing"]);
  expect(ticket.card()).toMatch(/Plan: \S+ tech · \S+ billing \(after tech\)/);
});

test("a dependent waits for whoever takes over its upstream's declined task", () => {
  const ticket = triaged(billingAfterTech, { team: ["billing", "tech", "ops"] });

  ticket.finish("tech", declined);
  expect(ticket.statuses().billing).toBe("waiting");
  ticket.finish("ops", findsFilter);

  expect(ticket.state().runs[2]).toMatchObject({ status: "queued", uses: ["run-2", "run-4"] });
});

test.for([
  {
    tasks: [task("tech", { id: "a", after: ["b"] }), task("tech", { id: "b", after: ["a"] }), task("billing")],
    reason: "cycle: a → b → a",
  },
  { tasks: ["tech", task("billing", { after: ["z"] })], reason: 'waits on "z"' },
  { tasks: ["tech", "legal"], reason: 'no specialist called "legal"' },
  { tasks: ["a", "b", "c", "d", "e"].map((id) => task("tech", { id })), reason: "more than the 4 specialist tasks" },
])("a plan is refused whole: $reason", ({ tasks, reason }) => {
  const ticket = triaged(tasks);

  expect(ticket.view().escalation?.reason).toContain(reason);
  expect(ticket.statuses()).toEqual({});
});

test("a new task that closes a cycle with earlier ones is refused, and the findings stand", () => {
  const ticket = triaged(billingAfterTech);
  ticket.finish("tech", findsFilter);
  ticket.finish("billing", findsCharge);
  ticket.reply("More news");

  ticket.triage([task("tech", { after: ["billing"] })]);

  expect(ticket.open()).toMatchObject([{ reason: expect.stringContaining("cycle") }]);
  expect(ticket.statuses()).toEqual({ tech: "done", billing: "done" });
});

test("between waves the planner keeps, changes and drops the rest, and what has finished never runs again", () => {
  const later = (id: string) => task("billing", { id, after: ["tech"] });
  const ticket = triaged(["tech", later("kept"), later("changed"), later("dropped")], {
    policy: { mode: "wave" },
    limits: { delegations: 5 },
  });
  ticket.finish("tech", findsFilter);
  expect(ticket.atWork()).toEqual(["triage"]);

  ticket.triage(["tech", later("kept"), { ...later("changed"), prompt: "Anew" }]);

  expect(ticket.statuses()).toEqual({ tech: "done", kept: "working", changed: "working" });
  expect(ticket.state().runs.at(-1)?.task).toMatchObject({ id: "changed", prompt: "Anew" });
});

test("a change between waves that the budget refuses changes nothing until it is granted", () => {
  const [later, last] = [task("billing", { after: ["tech"] }), task("billing", { id: "last", after: ["billing"] })];
  const ticket = triaged(["tech", later, last], { policy: { mode: "wave" }, limits: { delegations: 3 } });
  ticket.finish("tech", findsFilter);

  ticket.triage([{ ...later, prompt: "Reworded" }, last]);
  expect(ticket.statuses()).toEqual({ tech: "done", billing: "waiting", last: "waiting" });
  ticket.decide(AGENT, { type: "grant", amount: 1 });

  expect(ticket.statuses()).toEqual({ tech: "done", billing: "working", last: "waiting" });
});
