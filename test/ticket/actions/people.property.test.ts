import assert from "node:assert/strict";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { Action, Controls } from "../../../src/ticket/actions/index.ts";
import type { Command } from "../../../src/ticket/commands.ts";
import { type Decision, rulesOf } from "../../../src/ticket/escalations/index.ts";
import { isRevivable, ReplyKind } from "../../../src/ticket/intake/index.ts";
import {
  currentRuns,
  hasUnreadReply,
  isActive,
  isOnHold,
  isUnfinished,
  openEscalations,
} from "../../../src/ticket/lookups.ts";
import { type RunResult, runnable } from "../../../src/ticket/runs/index.ts";
import { isClosed, statusOf, type Ticket } from "../../../src/ticket/state.ts";
import { automatic, declined, fact, inSlack, planned, reported, story } from "../story.ts";

const refund = (minor: number): Action => ({
  type: "refund",
  target: "INV-1",
  amount: { minor, currency: "usd" },
  chargedAt: "2026-06-01",
  basis: "",
});
const RESULTS: RunResult[] = [
  reported([fact("a")], { actions: [refund(4_900)] }),
  reported([fact("a")], { actions: [refund(4_900)] }),
  reported([fact("b")], { actions: [refund(90_000)] }),
  declined,
  { kind: "failed", reason: "no." },
  { kind: "over_budget", limit: "calls" },
  { kind: "asked", questions: [{ callId: "c", question: "Which?", choices: [] }] },
];
const controls: Controls = {
  approvers: new Map([
    ["lead", [{ upTo: { usd: 500 } }]],
    ["finance", [{ upTo: null }]],
  ]),
  selfApproval: "alone",
  history: [],
};
const PEOPLE = ["agent", "lead", "finance"].map((id) => ({ by: { id, name: "" }, controls }));
const ANSWERS = { text: "Yes", amounts: {}, reason: "No", side: 0, amount: 1, specialist: "billing", hint: "Look" };

/** Something that could happen next, picked by two random numbers. */
function commandFor(ticket: Ticket, kind: number, n: number): Command | undefined {
  const pick = <Item>(items: readonly Item[]) => items[n % items.length];
  if (kind === 0)
    return pick<Command>([
      { type: "AddFollowUp", ts: `${n}`, user: "U1", text: n % 9 ? "More news" : "I'll take it" },
      { type: "Tick" },
    ]);
  if (isRevivable(ticket) || n % 50 === 49)
    return pick<Command>([
      { type: "TreatAsTicket", by: "U1" },
      { type: "AddFollowUp", ts: `${n}`, user: "U1", text: "Thanks" },
      { type: "EditTicket", text: `Help with ${n}`, byApp: true },
    ]);

  const [run, remedy] = [pick(runnable(ticket)), ticket.remedies.find(({ ending }) => !ending)];
  if (kind < 6 && run) {
    if (run.status === "queued") return { type: "ClaimRun", runId: run.id };
    const replies = ticket.followUps.map(({ ts }) => ({
      ts,
      kind: pick(ReplyKind.options) ?? "remark",
      isHarmless: n % 2 === 0,
    }));
    if (run.kind === "read")
      return { type: "FinishRun", runId: run.id, attempt: run.attempt, outcome: { kind: "read", replies } };
    const outcome =
      run.agent === "triage"
        ? pick([planned("billing"), planned("billing", "tech"), planned(), automatic])
        : pick(RESULTS);
    return outcome && { type: "FinishRun", runId: run.id, attempt: run.attempt, outcome };
  }
  if (remedy) {
    const at = { escalationId: remedy.escalationId, attempt: remedy.attempt, step: 0 };
    if (remedy.attempt === 0 || n % 4 === 0) return { type: "ClaimRemedy", ...at };
    return remedy.steps[0]?.started
      ? { type: "EndAction", ...at, result: { status: "succeeded", receipt: "r" } }
      : { type: "StartAction", ...at };
  }
  // Closed escalations are picked too, as stale forms are sent.
  const escalation = kind === 9 ? pick(ticket.escalations) : pick(openEscalations(ticket));
  const [person, type] = [pick(PEOPLE), escalation && pick(rulesOf(escalation).decisions)];
  return (
    escalation &&
    person && {
      type: "Decide",
      escalationId: escalation.id,
      ...person,
      seen: ticket.position,
      decision: { type, ...ANSWERS } as Decision,
    }
  );
}

test("whatever people, models and clocks do, money moves only on a fresh approval within its tier, and nothing is stranded", () => {
  const steps = fc.array(fc.tuple(fc.nat(9), fc.nat(1_000), fc.nat(60)), { minLength: 50, maxLength: 70 });
  let started = 0;
  let revived = 0;

  fc.assert(
    fc.property(steps, (moves) => {
      const { when, wait, ticket, journal } = story(inSlack());
      for (const [kind, n, lull] of moves) {
        wait(lull === 0 ? 90_000 : 1);
        const before = ticket();
        const command = commandFor(before, kind, n);
        for (const event of command ? when(command) : []) {
          if (
            event.type !== "ActionStarted" ||
            before.remedies.some((r) => r.escalationId === event.escalationId && r.steps[0]?.started)
          )
            continue;
          started++;
          const approval = before.escalations.find(({ id }) => id === event.escalationId);
          expect(approval).toMatchObject({ revision: before.revision, decided: { decision: { type: "approve" } } });
          expect(isClosed(before)).toBe(false);
          const large = JSON.stringify(approval).includes('"minor":90000');
          expect(large ? ["finance"] : ["lead", "finance"]).toContain(approval?.decided?.by.id);
        }

        const after = ticket();
        const status = statusOf(after);
        if (status !== "working" && status !== "escalated")
          assert(!currentRuns(after).some(isUnfinished), "work is stranded");
        if (hasUnreadReply(after))
          assert(
            after.runs.some((run) => run.kind === "read" && isActive(run)),
            "a reply is never read",
          );
        if (status !== "working" && !after.runs.some(isUnfinished))
          assert(!after.escalations.some((one) => isOnHold(after, one)), "an approval is on hold for good");
        if (status === "answered")
          assert(
            after.runs.some((run) => run.status === "finished" && run.agent !== "triage"),
            "answered by nobody",
          );
        if (after.noRequest) {
          expect(after).toMatchObject({ confirmedBy: null, triaged: null, escalations: [], remedies: [] });
          expect(status).toBe("cancelled");
        }
        if (before.noRequest && !after.noRequest) {
          revived++;
          expect(["working", "resolved"]).toContain(status);
        }
      }
      expect(journal.filter(({ type }) => type === "TicketConfirmed").length).toBeLessThanOrEqual(1);
    }),
    { seed: 3, numRuns: 150 },
  );
  expect(started).toBeGreaterThan(10);
  expect(revived).toBeGreaterThan(10);
});
