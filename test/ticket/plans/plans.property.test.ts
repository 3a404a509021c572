import assert from "node:assert/strict";
import fc from "fast-check";
import { expect, test } from "vitest";
import { delegationsThisRound } from "../../../src/ticket/budget/index.ts";
import type { Command } from "../../../src/ticket/commands.ts";
import { type Decision, rulesOf } from "../../../src/ticket/escalations/index.ts";
import { replay } from "../../../src/ticket/evolve.ts";
import { boardOf, reportsOf } from "../../../src/ticket/facts/index.ts";
import {
  findRun,
  isActive,
  isAside,
  isOnHold,
  isPending,
  isUnfinished,
  openEscalations,
} from "../../../src/ticket/lookups.ts";
import { questionsFor, questionsLeft } from "../../../src/ticket/peer-questions/index.ts";
import {
  childrenOf,
  lineageOf,
  Policy,
  reworksThisRound,
  rootOf,
  type Task,
  taskFor,
  upstreamOf,
} from "../../../src/ticket/plans/index.ts";
import { type Run, type RunResult, runnable } from "../../../src/ticket/runs/index.ts";
import { isClosed, statusOf, type Ticket } from "../../../src/ticket/state.ts";
import { answerOf } from "../../../src/ticket/views/index.ts";
import { approvingAnything, automatic, declined, fact, REFUND, reported, story } from "../story.ts";

const AGENTS = ["billing", "tech"];
const ANSWERS = { text: "Yes", amounts: {}, reason: "No", side: 0, amount: 2, specialist: "tech", hint: "Look" };

/** Edges mostly point backwards. Some make a cycle or name nothing. */
const plans = fc.array(fc.tuple(fc.nat(9), fc.nat(31), fc.nat(40)), { minLength: 1, maxLength: 6 }).map((nodes) =>
  nodes.map(([kind, edges, wild], index): Task => {
    const earlier = nodes.flatMap(([other], at) => (at < index && other < 8 && edges & (1 << at) ? [`t${at}`] : []));
    const dependsOn = wild === 40 ? [...earlier, `t${edges % 7}`] : earlier;
    const reviews = kind >= 8 && earlier.length > 0;
    return taskFor(reviews ? "reviewer" : (AGENTS[kind % 2] as string), "Do it", {
      id: `t${index}`,
      dependsOn,
      reviewOf: reviews ? earlier : [],
    });
  }),
);
const policies = fc.record({
  mode: fc.constantFrom("full", "wave"),
  onFailure: fc.constantFrom("fail_fast", "skip_dependents", "continue"),
  maxRework: fc.nat(2),
  review: fc.constantFrom("money", "all", "none"),
});

/** Each run cites one fact of its own and all that it was handed, so a fact's key says which run it came from. */
function reportOf(ticket: Ticket, run: Run, n: number): RunResult {
  const givers = [...upstreamOf(ticket, run), ...childrenOf(ticket, run)];
  const handed = [
    ...reportsOf(ticket).flatMap((one) => (givers.includes(one.run) ? one.report.facts : [])),
    ...ticket.peerQuestions.flatMap(({ from, reply }) => (from === run.id ? (reply?.facts ?? []) : [])),
  ];
  return reported([fact(run.id), ...handed], { actions: n % 4 === 0 ? [REFUND] : [] });
}

function resultOf(ticket: Ticket, run: Run, n: number, tasks: Task[]): RunResult {
  // Any run may say that there is no request, though only a first triage is believed.
  if (n % 13 === 12) return n % 2 ? automatic : { kind: "failed", reason: "no." };
  if (n % 41 === 40) return { kind: "over_budget", limit: "calls" };
  if (run.kind === "read") return { kind: "read", replies: [] };
  if (run.kind === "relay") return { kind: "relayed" };
  if (run.kind === "review")
    return {
      kind: "reviewed",
      objections: n % 2 ? [] : [{ taskId: run.task.reviewOf[n % run.task.reviewOf.length] ?? "", feedback: "No." }],
    };
  if (run.kind === "task") return n % 17 === 16 ? declined : reportOf(ticket, run, n);
  const customer = { status: "found", customer: { id: n % 11 ? "cus_1" : "cus_2", name: "Acme" } } as const;
  return { kind: "planned", plan: { tasks, dropped: n % 7 ? [] : ["tech"], unowned: null }, customer };
}

function moveOf(ticket: Ticket, kind: number, n: number, tasks: Task[]): Command | undefined {
  const pick = <Item>(items: readonly Item[]) => items[n % items.length];
  if (kind === 19 || kind === 17)
    return n % 5 ? { type: "Tick" } : { type: "AddFollowUp", ts: `${n}`, user: "U1", text: "More news" };
  if (ticket.noRequest) return { type: "TreatAsTicket", by: "U1" };
  const [run, escalation] = [pick(runnable(ticket)), pick(openEscalations(ticket))];
  if (!run) {
    const decision = {
      type: escalation && rulesOf(escalation).decisions.at(escalation.kind === "budget" ? 0 : -1),
      ...ANSWERS,
    } as Decision;
    return (
      escalation && {
        type: "Decide",
        escalationId: escalation.id,
        by: { id: "lead", name: "" },
        controls: approvingAnything("lead"),
        decision,
      }
    );
  }
  if (run.status === "queued" || kind === 18) return { type: "ClaimRun", runId: run.id };

  const own = { runId: run.id, attempt: run.attempt };
  const [callId, agent, question] = [`call-${n}`, AGENTS[n % 2] as string, questionsFor(ticket, run)[0]];
  if (question && kind < 12) return { type: "AnswerAgent", ...own, requestId: question.id, facts: [fact(run.id)] };
  if (run.kind === "task") {
    if (kind === 12) return { type: "Delegate", ...own, callId, agent, prompt: "Do it" };
    if (kind === 13 || kind === 14)
      return { type: "AskAgent", ...own, callId, to: agent, topic: "", payload: "?", waitSeconds: n % 3 ? 2 : null };
    // A real run parks while a child is at work.
    if (kind === 15 || childrenOf(ticket, run).some(isPending))
      return {
        type: "FinishRun",
        ...own,
        outcome: { kind: "asked", questions: n % 5 ? [] : [{ callId, question: "Which?", choices: [] }] },
      };
  }
  return { type: "FinishRun", ...own, outcome: resultOf(ticket, run, n, tasks) };
}

/** This runs after every step, where `expect` would cost more than the step. */
function check(ticket: Ticket) {
  const { limits, policy } = ticket;
  const runs = ticket.runs.filter((run) => !isAside(run));
  assert(delegationsThisRound(ticket) <= limits.delegations, "too many delegations");
  assert(runs.filter(({ status }) => status === "running").length <= limits.runsAtOnce, "too many runs at once");
  assert(
    runs.every((run) => lineageOf(ticket, run).length <= limits.depth),
    "delegated too deep",
  );
  assert(reworksThisRound(ticket).length <= policy.maxRework, "too much rework");
  assert(questionsLeft(ticket) >= 0, "too many questions between agents");

  if (!isClosed(ticket) && runs.some(({ status }) => status === "withdrawn")) {
    const shown = [
      ...boardOf(ticket).keys(),
      ...answerOf(ticket).findings.flatMap(({ facts }) => facts.map(({ key }) => key)),
    ];
    assert(!shown.some((key) => findRun(ticket, key)?.status === "withdrawn"), "a withdrawn run's fact is shown");
  }
  const reviewed = runs.flatMap(({ outcome, uses }) => (outcome?.kind === "reviewed" ? uses : []));
  for (const approval of openEscalations(ticket)) {
    if (approval.kind !== "approval" || policy.review === "none" || isOnHold(ticket, approval)) continue;
    const proposers = runs.filter(({ id }) => approval.runIds.includes(id));
    assert(
      proposers.every((run) => reviewed.includes(rootOf(ticket, run).id)),
      "a proposal was not reviewed",
    );
  }
  if (ticket.noRequest)
    assert(
      runs.every((run) => run.kind === "triage" && !isUnfinished(run)),
      "work on no request",
    );
  if (statusOf(ticket) === "answered") assert(!runs.some(isUnfinished), "answered with work unfinished");
}

test("whatever the plan, the failures, the verdicts and the order, a ticket ends or waits on a person, inside its limits", () => {
  const moves = fc.array(fc.tuple(fc.nat(21), fc.nat(1_000)), { minLength: 40, maxLength: 80 });
  const seen = new Set<string>();

  fc.assert(
    fc.property(fc.array(plans, { minLength: 1, maxLength: 3 }), policies, moves, (drafts, policy, steps) => {
      const { when, wait, ticket, journal } = story({
        policy: Policy.parse(policy),
        limits: { delegations: 6, runsAtOnce: 3 },
      });
      const sent: Command[] = [];
      function send(command: Command | undefined) {
        if (!command) return;
        sent.push(command);
        if (when(command).length > 0) check(ticket());
      }

      for (const [kind, n] of steps) {
        wait(n % 4 ? 1 : 90);
        // Any earlier command can come again: a duplicate, or a result that is late.
        send(kind >= 20 ? sent[n % sent.length] : moveOf(ticket(), kind, n, drafts[n % drafts.length] as Task[]));
      }
      for (let n = 0; ticket().runs.some(isActive); n++) {
        assert(n < 200, "the work does not end");
        send(moveOf(ticket(), 0, n, drafts[0] as Task[]));
      }

      expect(statusOf(ticket())).not.toBe("working");
      assert.deepEqual(replay(JSON.parse(JSON.stringify(journal))), ticket());
      for (const event of journal) seen.add(event.type === "RunFinished" ? event.outcome.kind : event.type);
    }),
    { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 100) },
  );
  const wanted = [
    "ReworkOrdered",
    "skipped",
    "AgentReplied",
    "RequestTimedOut",
    "DelegationRefused",
    "RunRewired",
    "TicketAnswered",
    "TakenForNoRequest",
    "TicketRevived",
  ];
  expect([...seen]).toEqual(expect.arrayContaining(wanted));
});
