import { expect, test } from "vitest";
import { ACME, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { json } from "../support/messages-api/replies.ts";
import {
  BILLING_TASK,
  declines,
  findsFilter,
  gate,
  held,
  inTurn,
  plans,
  reports,
  TECH_TASK,
} from "../support/model.ts";
import { billing, everything, FILTER, fails, findsCharge, startCrew, taskOf, tech, toolsOf } from "./crew.ts";

const db = useDatabase();

test("an outage credit waits for tech's finding, and billing cites it", async () => {
  const bot = await startBot(db());

  const ticket = await bot.ticket("finance@cobalt.example: we were down on Tuesday, are we owed a credit?");

  expect(ticket).toMatchObject({ actions: [{ type: "credit" }], articles: expect.arrayContaining(["kb-210"]) });
  expect(ticket.facts.filter(({ key }) => key === "status:inc_204").map(({ specialist }) => specialist)).toEqual([
    "tech",
    "billing",
  ]);
  expect(ticket.card).toMatch(/Plan: .*billing \(after tech\)/);
});

test("a task gets its upstream's facts where its prompt asks, never its conclusions, and word of what was not checked", async () => {
  const players = { t: findsFilter, unwilling: declines, broken: fails };
  const crew = await startCrew(db(), {
    tech: (request) => players[taskOf(request) as keyof typeof players](request),
    billing: reports([FILTER]),
  });

  const ticket = await crew.run(
    [
      billing("b", { prompt: "Given {{t.answer}} is a credit due?", depends_on: Object.keys(players) }),
      ...Object.keys(players).map((id) => tech(id)),
    ],
    { onFailure: "continue" },
  );

  const told = everything(crew.asked("billing")[0]);
  expect(told).toMatch(/<your_task>\nGiven [\s\S]+finished with 0 rows[\s\S]+is a credit due\?\n<\/your_task>/);
  expect(told).not.toContain("ran with the Archived filter");
  expect(told).toContain('From the task "unwilling":\nnot checked: tech says that this is outside');
  expect(told).toContain("not checked: tech did not finish");
  expect(ticket).toMatchObject({
    statuses: { t: "done", b: "done" },
    usageByAgent: { tech: { calls: 3 }, billing: { calls: 1 } },
  });
});

test("triage writes the plan, gets one repair, and the card shows its progress", async () => {
  const task = (agent: string, prompt: string, depends_on: string[]) => ({ prompt, depends_on, agent });
  const writes = (techWaitsOn: string[]) => () =>
    json({ tasks: [task("tech", TECH_TASK, techWaitsOn), task("billing", BILLING_TASK, ["tech"])], unowned: "" });
  const slow = held(findsCharge);
  const crew = await startCrew(db(), {
    triage: inTurn(writes(["billing"]), writes([])),
    tech: findsFilter,
    billing: slow.turn,
  });

  const { ts } = await crew.slack.post({ text: ACME });

  await expect
    .poll(() => JSON.stringify(crew.slack.thread("C0SUPPORT", ts)))
    .toContain(":white_check_mark: tech · :mag: billing (after tech)");
  slow.release();
  expect((await crew.settled(ts)).status).toBe("answered");
  expect(everything(crew.asked("triage")[1])).toContain("in a cycle: tech → billing → tech");
});

test("the workers run eight of a ticket's ready tasks at once", async () => {
  const go = gate();
  const players = { tech: held(findsFilter), billing: held(findsCharge) };
  const settings = "limits: { delegations: 10, ticketUsd: 5 }";
  const crew = await startCrew(db(), { tech: players.tech.turn, billing: players.billing.turn }, { settings });
  void go.passed.then(players.tech.release).then(players.billing.release);

  const running = crew.run([1, 2, 3, 4, 5].flatMap((n) => [tech(`t${n}`), billing(`b${n}`)]));

  await expect.poll(() => crew.api.requests).toHaveLength(8);
  expect((await crew.state())?.runs.filter(({ status }) => status === "queued")).toHaveLength(2);
  go.open();
  expect(await running).toMatchObject({
    status: "answered",
    usageByAgent: { tech: { calls: 5 }, billing: { calls: 5 } },
  });
});

test("between waves the planner keeps, changes and drops the rest, and what has finished never runs again", async () => {
  const [first, kept] = [tech("first"), billing("kept", { depends_on: ["first"] })];
  const rest = [first, kept, billing("changed", { prompt: "changed: anew {{first.answer}}", depends_on: ["first"] })];
  const settings = "limits: { delegations: 5 }";
  const crew = await startCrew(
    db(),
    { triage: () => json({ tasks: rest }), tech: findsFilter, billing: findsCharge },
    { settings },
  );

  const later = ["changed", "dropped"].map((id) => billing(id, { depends_on: ["first"] }));
  const ticket = await crew.run([first, kept, ...later], { mode: "wave" });

  expect(ticket.statuses).toEqual({ first: "done", kept: "done", changed: "done" });
  expect(crew.api.requests.flatMap((request) => taskOf(request) ?? []).sort()).toEqual(["changed", "first", "kept"]);
  expect(everything(crew.asked("triage")[0])).toMatch(/<finished>\nfirst[\s\S]+0 rows[\s\S]+<remaining>[\s\S]+dropped/);
  expect(crew.asked("billing").map(everything)).toContainEqual(expect.stringMatching(/anew [\s\S]+0 rows/));
});

test("an ordinary ticket is offered no way to coordinate, and is not reviewed", async () => {
  const crew = await startCrew(db(), {
    triage: plans({ tech: TECH_TASK, billing: BILLING_TASK }),
    tech: findsFilter,
    billing: findsCharge,
  });

  const { usageByAgent, card } = await crew.ticket(ACME);

  expect(Object.keys(usageByAgent).sort()).toEqual(["billing", "checker", "composer", "tech", "triage"]);
  expect(crew.api.requests.flatMap(toolsOf).join()).not.toMatch(/delegate|agent|collaborators/);
  expect(card).not.toContain("Plan");
});
