import { expect, test } from "vitest";
import { timeline } from "../../src/cli/print/timeline.ts";
import { ACME, APPROVERS, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { toolCalls } from "../support/messages-api/replies.ts";
import { accepts, BILLING_TASK, findsDuplicate, findsFilter, held, inTurn, plans, reports } from "../support/model.ts";
import {
  billing,
  calls,
  everything,
  FILTER,
  fails,
  findsCharge,
  rejects,
  review,
  startCrew,
  taskOf,
  tech,
  toolsOf,
} from "./crew.ts";

const db = useDatabase();
const billingOnly = plans({ billing: BILLING_TASK });

test("a proposal that moves money is reviewed first, by someone who sees the work and not how it was done", async () => {
  const muses = () => {
    const search = toolCalls({ name: "search_kb", input: { query: "my private hunch" } });
    return { ...search, content: [{ type: "text" as const, text: "My private reasoning." }, ...search.content] };
  };
  const crew = await startCrew(db(), { triage: billingOnly, billing: inTurn(muses, findsDuplicate) });

  expect((await crew.ticket(ACME)).escalation?.kind).toBe("approval");

  const [request] = crew.asked("reviewer");
  expect(everything(request)).toMatch(
    /charged twice[\s\S]+Duplicate charge[\s\S]+still active after the upgrade[\s\S]+Actions: Refund \$49/,
  );
  expect(JSON.stringify(request)).not.toContain("private");
  expect(toolsOf(request)).toEqual(["submit_review"]);
});

test("rework reruns the task with its feedback, and all that used it, while an independent branch goes on", async () => {
  const [running, apart] = [held(findsCharge), held(findsCharge)];
  const verdict = held(rejects("t", "That is the wrong export."));
  const crew = await startCrew(db(), {
    tech: inTurn(findsFilter, reports(["the status filter is the usual cause"])),
    billing: (request) => {
      if (taskOf(request) === "apart") return apart.turn(request);
      if (!everything(request).includes(FILTER)) return findsCharge(request);
      return taskOf(request) === "running" ? running.turn(request) : reports([FILTER])(request);
    },
    reviewer: inTurn(verdict.turn, accepts),
  });
  const after = (id: string) => billing(id, { depends_on: ["t"] });

  const asking = crew.run([tech("t"), after("finished"), after("running"), billing("apart"), review("t")]);
  await running.started;
  await expect.poll(async () => (await crew.state())?.runs[2]?.status).toBe("finished");
  verdict.release();
  await expect.poll(() => crew.asked("reviewer")).toHaveLength(2);
  apart.release();

  const ticket = await asking;
  expect(ticket.status).toBe("answered");
  expect(Object.fromEntries(ticket.plan.tasks.map(({ id, attempts }) => [id, attempts]))).toEqual({
    t: 2,
    finished: 2,
    running: 2,
    apart: 1,
    check: 2,
  });
  expect(everything(crew.asked("tech")[1])).toContain("That is the wrong export.");
  expect(JSON.stringify([ticket.facts, ticket.answer])).not.toContain(FILTER);
  expect(timeline(ticket, ticket.events)).toMatch(
    /Planned: finished \(billing\), after t[\s\S]+check \(reviewer\) rejected t: “That is the wrong export.”[\s\S]+running \(billing\) was invalidated[\s\S]+t \(tech\) started, attempt 2[\s\S]+[\d,]+ on coordination/,
  );
  expect(ticket.usageByPurpose.coordination.calls).toBe(2);
});

test("a reviewer that always rejects ends with a person, who gets the history and no approval to give", async () => {
  const reviewer = inTurn(...["First.", "Second.", "Third."].map((feedback) => rejects("billing", feedback)));
  const crew = await startCrew(
    db(),
    { triage: billingOnly, billing: findsDuplicate, reviewer },
    { settings: APPROVERS },
  );

  const ticket = await crew.ticket(ACME);

  expect(ticket.escalations).toMatchObject([{ kind: "handover", cause: "rework" }]);
  expect(ticket.card).toContain("3 times: 1. First. 2. Second. 3. Third.");
  expect(crew.asked("billing")).toHaveLength(3);
});

test("a plan can allow no rework, and feedback must name a task under review", async () => {
  const reviewer = inTurn(rejects("other", "No."), calls("read_logs", {}), rejects("t", "No."));
  const crew = await startCrew(db(), { tech: findsFilter, reviewer });

  const ticket = await crew.run([tech("t"), review("t")], { maxRework: 0 });

  expect(ticket).toMatchObject({ statuses: { t: "rejected" }, escalation: { cause: "rework" }, draft: null });
  expect(everything(crew.asked("reviewer")[2])).toMatch(/feedback for one or more of: t[\s\S]+denied by policy/);
});

test("a proposal whose review fails is not put to an approver", async () => {
  const crew = await startCrew(db(), { triage: billingOnly, billing: findsDuplicate, reviewer: fails });

  expect((await crew.ticket(ACME)).escalations).toMatchObject([
    { reason: expect.stringContaining("Reviewer could not finish") },
  ]);
});

test("with rules, the review checks that an article's required actions are all proposed", async () => {
  const article =
    "---\nid: kb-201\nactions: [refund, cancel_subscription, send_flowers]\n---\n# Charged twice after an upgrade\n\nIf you were charged twice after upgrading, we refund the duplicate charge.";
  const bot = await startBot(db(), { files: { "kb/billing/kb-201.md": article } });

  expect((await bot.ticket(ACME)).escalations).toMatchObject([
    { reason: expect.stringContaining("kb-201 also requires send_flowers") },
  ]);
});
