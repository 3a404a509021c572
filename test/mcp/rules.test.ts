import { expect, test } from "vitest";
import { nextDeadline } from "../../src/ticket/deadlines.ts";
import type { RunOutcome } from "../../src/ticket/events.ts";
import { fact, planned, reported, story } from "../ticket/story.ts";

const call = { tool: "tracker.create_issue", arguments: "{}" };
const by = { id: "U0LEAD", name: "Lead" };
const succeeded = { status: "succeeded", receipt: "ENG-7" } as const;

function awaitingApproval() {
  const tale = story({ slack: { channel: "C1", ts: "1.0" } });
  const asks = () =>
    tale.when({
      type: "FinishRun",
      ...tale.claim("tech"),
      outcome: { kind: "asked", questions: [{ callId: "c1", call }] },
    });
  tale.finish("triage", planned("tech"));
  asks();
  return {
    ...tale,
    asks,
    approve: (tiers = [{ upTo: null }]) =>
      tale.when({ type: "Decide", escalationId: "esc-1", by, tiers, decision: { type: "approve", amounts: {} } }),
    start: (owner = tale.claim("tech"), sent = call) => tale.when({ type: "StartToolCall", ...owner, call: sent }),
    reply: () => tale.when({ type: "AddFollowUp", ts: "2.0", user: "U1", text: "It happens on Safari too." }),
  };
}

const nothingNew: RunOutcome = planned();

test("only an approver's approval starts a call, and only with the arguments that were shown", () => {
  const { approve, start, claim } = awaitingApproval();
  expect(approve([])).toMatchObject([{ type: "DecisionRefused" }]);
  approve();
  const owner = claim("tech");

  expect(start(owner, { ...call, arguments: '{"more":1}' })).toEqual([]);
  expect(start(owner)).toMatchObject([{ type: "ToolCallStarted" }]);
  expect(start(owner)).toEqual([]);
});

test("an approval lapses when the ticket changes before the call is sent", () => {
  const { approve, reply, start } = awaitingApproval();
  approve();
  reply();

  expect(start()).toEqual([]);
});

test("a withdrawn call is put again once triage has kept its task, with its first deadline", () => {
  const { reply, when, wait, finish, asks, journal } = awaitingApproval();
  wait(60);
  expect(reply()).toContainEqual(expect.objectContaining({ type: "EscalationWithdrawn" }));
  expect(when({ type: "Tick" })).toEqual([]);

  expect(finish("triage", nothingNew)).toMatchObject([{ type: "RunResumed" }]);
  expect(asks()[0]).toMatchObject({ type: "EscalationOpened", call, firstPutAt: journal[0]?.at });
});

test("an approval expires, a person is told, and the run goes on without the call", () => {
  const { wait, approve, start } = awaitingApproval();
  wait(86_400);

  expect(approve()).toMatchObject([{ type: "EscalationExpired" }, { cause: "expired" }, { type: "RunResumed" }]);
  expect(start()).toEqual([]);
});

test("a task that is done again does not repeat a call that was made", () => {
  const { approve, claim, start, when, reply, finish, ticket } = awaitingApproval();
  approve();
  const owner = claim("tech");
  start(owner);
  when({ type: "EndToolCall", ...owner, escalationId: "esc-1", result: succeeded });
  when({ type: "FinishRun", ...owner, outcome: reported([fact("a")]) });
  reply();
  finish("triage", planned("tech"));

  expect(start()).toEqual([]);
  expect(ticket().escalations).toHaveLength(1);
});

test.for(["lives", "dies"])("a call in flight is accounted for when the post is deleted and its worker %s", (fate) => {
  const { approve, claim, start, when, wait, ticket } = awaitingApproval();
  approve();
  const owner = claim("tech");
  start(owner);
  when({ type: "CancelTicket", reason: "Deleted." });
  expect(nextDeadline(ticket())).toBeDefined();

  if (fate === "lives") when({ type: "EndToolCall", ...owner, escalationId: "esc-1", result: succeeded });
  wait(300);
  when({ type: "Tick" });

  expect(ticket().escalations).toMatchObject(
    fate === "lives"
      ? [{ sent: { result: succeeded } }]
      : [{ sent: { result: { status: "unknown" } } }, { cause: "action_unknown", status: "open" }],
  );
});
