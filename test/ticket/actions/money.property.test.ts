import fc from "fast-check";
import { expect, test } from "vitest";
import {
  type Action,
  type Approval,
  type Controls,
  hasStarted,
  isUnderWay,
  kindOf,
  limitPassed,
  type Money,
  type Remedy,
  remedyOf,
} from "../../../src/ticket/actions/index.ts";
import type { Command, ThreadMessage } from "../../../src/ticket/commands.ts";
import { findEscalation, findRun } from "../../../src/ticket/lookups.ts";
import { type Run, type RunResult, runnable } from "../../../src/ticket/runs/index.ts";
import { CALL, EVERY_KIND } from "../cases.ts";
import { fact, inSlack, planned, reported, story } from "../story.ts";

// Slack's own copy of the thread changes at once. Its events, and people's forms, reach the ticket in any order.

const ME = { agent: "U0AGENT", lead: "U0LEAD", finance: "U0FINANCE" };
const LEAD_LIMIT = 12_000;
const CONTROLS: Controls = {
  approvers: new Map([
    [ME.lead, [{ upTo: { usd: LEAD_LIMIT / 100 } }]],
    [ME.finance, [{ upTo: null }]],
  ]),
  selfApproval: "never",
  history: [],
};
const BILLING = EVERY_KIND.filter((action) => action !== CALL);
const worthOf = (action: Action) => (kindOf(action).worth(action) as Money | null)?.minor ?? 0;

function play(author: string, moves: [number, number][], paid: Set<string>) {
  const { when, wait, ticket, journal } = story({ ...inSlack(), author });
  const thread: ThreadMessage[] = [{ ts: "1.0", user: author, text: "Help" }];
  const inTransit: Command[] = [];
  /** What the thread said as each form was shown, and for each approval in the form that gave it. */
  const [shownIn, approvedOn] = [new Map<Command, string>(), new Map<string, string | undefined>()];
  const said = (messages: readonly { text: string }[]) =>
    messages
      .flatMap(({ text }) => text || [])
      .sort()
      .join();
  let clock = 1;

  function changeThread(n: number) {
    const [post = expect.unreachable(), ...replies] = thread;
    const [reply, text, editedAt] = [replies[n % (replies.length || 1)], `Stop, news ${++clock}`, clock];
    if (n % 4 === 0) {
      Object.assign(post, { text, editedAt });
      inTransit.push({ type: "EditTicket", text, editedAt, byApp: false });
    } else if (n % 4 === 1 && reply) {
      Object.assign(reply, { text, editedAt });
      inTransit.push({ type: "ChangeFollowUp", ...reply });
    } else {
      thread.push({ ts: `${clock}.0`, user: ME.agent, text });
      inTransit.push({ type: "AddFollowUp", ts: `${clock}.0`, user: ME.agent, text });
    }
  }

  /** One in five is delivered again later. */
  function deliver(n: number) {
    for (const command of inTransit.splice(n % (inTransit.length || 1), 1)) {
      if (n % 5 === 0) inTransit.push(command);
      for (const event of when(command))
        if (event.type === "RemedyApproved") approvedOn.set(event.escalationId, shownIn.get(command));
    }
  }

  function work(n: number) {
    const [run] = runnable(ticket());
    if (!run) return;
    when({ type: "ClaimRun", runId: run.id });
    const action = EVERY_KIND[n % EVERY_KIND.length] ?? CALL;
    const found: RunResult =
      action === CALL
        ? { kind: "asked", questions: [{ callId: `${n}`, action }] }
        : reported([fact(`${n}`)], { actions: [action] });
    const { attempt } = findRun(ticket(), run.id) ?? run;
    const outcomes: Partial<Record<Run["kind"], RunResult>> = {
      triage: planned("billing"),
      read: { kind: "read", replies: [] },
    };
    when({ type: "FinishRun", runId: run.id, attempt, outcome: outcomes[run.kind] ?? found });
  }

  /** As the job does, stopping at a random line. */
  function carryOut(n: number) {
    const { escalationId, steps } = ticket().remedies.find(isUnderWay) ?? {};
    if (!escalationId || !steps) return;
    const before = { replies: ticket().followUps.length, edits: ticket().edits };
    if (!steps[0]?.started) when({ type: "SyncThread", messages: structuredClone(thread), before });
    const [claim] = when({ type: "ClaimRemedy", escalationId });
    const remedy = remedyOf(ticket(), escalationId);
    if (claim?.type !== "RemedyClaimed" || !remedy) return;

    const at = { escalationId, attempt: claim.attempt, step: 0 };
    const ending = limitPassed(remedy, ticket(), [], new Date("2026-06-01"));
    if (ending) return void when({ type: "EndRemedy", ...at, ending });
    const isFirst = !steps[0]?.started;
    if (when({ type: "StartAction", ...at }).length > 0 && isFirst)
      expect(said(thread)).toBe(approvedOn.get(escalationId));
    if (n % 5 > 0) when({ type: "EndAction", ...at, result: { status: "succeeded", receipt: "r" } });
  }

  for (const [kind, n] of moves) {
    wait(1);
    const id = Object.values(ME)[n % 3] ?? "";
    const by = { id, name: id };
    const { id: escalationId = "" } = ticket().escalations.at(n % 7 === 0 ? 0 : -1) ?? {};
    const action = BILLING[n % BILLING.length] ?? CALL;
    if (kind === 0) changeThread(n);
    else if (kind === 1)
      when({ type: "Propose", by, customerId: "cus_1", action, reason: "Why", facts: [], background: [] });
    else if (kind < 5)
      inTransit.push({
        type: "Decide",
        escalationId,
        by,
        controls: CONTROLS,
        seen: ticket().position,
        decision: { type: "approve", amounts: {} },
      });
    else if (kind < 9) work(n);
    else if (kind < 12) carryOut(n);
    else deliver(n);

    // A form shows the thread as the ticket has it, and is sent from there.
    for (const command of inTransit)
      if (command.type === "Decide" && !shownIn.has(command))
        shownIn.set(command, said([ticket(), ...ticket().followUps]));
  }

  const started = ticket().remedies.filter(hasStarted);
  const approvalOf = ({ escalationId }: Remedy) => findEscalation(ticket(), escalationId) as Approval;
  const byLead = started.filter((remedy) => approvalOf(remedy).decided?.by.id === ME.lead);
  const sentByLead = byLead.flatMap(({ steps }) => steps).filter(({ result }) => result?.status !== "failed");
  expect(sentByLead.reduce((total, { action }) => total + worthOf(action), 0)).toBeLessThanOrEqual(LEAD_LIMIT);
  for (const remedy of started) {
    const { decided, proposedBy, id } = approvalOf(remedy);
    expect([author, proposedBy?.id, ME.agent]).not.toContain(decided?.by.id);
    const own = journal.filter((event) => "escalationId" in event && event.escalationId === id).map(({ type }) => type);
    for (const type of ["RemedyApproved", "ActionEnded"])
      expect(own.indexOf(type as never)).toBe(own.lastIndexOf(type as never));
    for (const { action } of remedy.steps) paid.add(action.type);
  }
  const calls = started.filter(({ steps }) => steps[0]?.action.type === "tool_call");
  expect(calls.length).toBeLessThanOrEqual(1);
}

test("in any order of delivery, nothing is paid twice, above a limit, by whoever asked, or after its thread changed", () => {
  const moves = fc.array(fc.tuple(fc.nat(17), fc.nat(1_000)), { minLength: 60, maxLength: 90 });
  const paid = new Set<string>();

  fc.assert(
    fc.property(fc.constantFrom(ME.agent, ME.lead), moves, (author, all) => play(author, all, paid)),
    { seed: 5, numRuns: 200 },
  );

  expect([...paid].sort()).toEqual(EVERY_KIND.map(({ type }) => type).sort());
});
