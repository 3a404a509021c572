import { expect, test } from "vitest";
import { owed } from "../../../src/ticket/owed.ts";
import { findsFilter, triaged } from "../cases.ts";
import { task } from "../posted.ts";
import { fact, planned, reported, story } from "../story.ts";

test("runs past the limit wait their turn", () => {
  const { finish, ticket } = story({ limits: { runsAtOnce: 1 } });
  finish("triage", planned("billing", "tech"));
  expect(owed(ticket())).toMatchObject([{ agent: "billing" }]);

  finish("billing", reported([fact("a")]));

  expect(owed(ticket())).toMatchObject([{ agent: "tech" }]);
});

test("ready tasks run in parallel, eight at most", () => {
  const ids = Array.from({ length: 10 }, (_, n) => `t${n}`);
  const ticket = triaged(
    ids.map((id) => task("tech", { id })),
    { limits: { delegations: 10 } },
  );
  expect(ticket.atWork()).toEqual(ids.slice(0, 8));

  for (const id of ids) ticket.finish(id, findsFilter);

  expect(ticket.view().status).toBe("answered");
});

test("a job that keeps crashing ends in an escalation", () => {
  const { claim, ticket } = story();

  for (let crash = 0; crash < 7; crash++) claim("triage");

  expect(ticket().escalations[0]?.reason).toBe("Triage could not finish: its worker stopped (tried 6 times).");
});

test("a run whose model is down goes to the rules engine even when its last try ends in a crash", () => {
  const { claim, when, ticket } = story();
  for (let tries = 0; tries < 5; tries++)
    when({ type: "ReleaseRun", ...claim("triage"), reason: "Claude was unavailable", outage: "passing" });
  claim("triage");

  claim("triage");

  expect(ticket().escalations).toEqual([]);
  expect(ticket().runs).toMatchObject([{ status: "running", fallback: "Claude was unavailable" }]);
});

test("a worker that is stopped, as by a deploy, costs the run none of its tries", () => {
  const { claim, when, ticket } = story();

  for (let stops = 0; stops < 7; stops++)
    when({ type: "ReleaseRun", ...claim("triage"), reason: "its worker was stopped", isInterrupted: true });

  expect(ticket().escalations).toEqual([]);
  expect(owed(ticket())).toMatchObject([{ agent: "triage" }]);
});
