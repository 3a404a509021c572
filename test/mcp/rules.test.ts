import { expect, test } from "vitest";
import type { ActionOf } from "../../src/ticket/actions/index.ts";
import { openEscalations } from "../../src/ticket/lookups.ts";
import { owed } from "../../src/ticket/owed.ts";
import { actionsOf, Policy } from "../../src/ticket/plans/index.ts";
import { approvingAnything, fact, inSlack, planned, reported, story } from "../ticket/story.ts";

const action = { type: "tool_call", target: "tracker.create_issue", arguments: "{}" } as const;
const by = { id: "U0LEAD", name: "Lead" };
const escalationId = "esc-1";
const step = { escalationId, attempt: 1, step: 0 };

function awaitingApproval(given = {}, specialists = ["tech"]) {
  const tale = story({ ...inSlack(), ...given });
  const asks = (wanted: ActionOf<"tool_call"> = action) =>
    tale.when({
      type: "FinishRun",
      ...tale.claim("tech"),
      outcome: { kind: "asked", questions: [{ callId: "c1", action: wanted }] },
    });
  const takeJob = () => tale.when({ type: "ClaimRemedy", escalationId });
  tale.finish("triage", planned(...specialists));
  asks();
  return {
    ...tale,
    asks,
    takeJob,
    approve: (approver = by.id) =>
      tale.when({
        type: "Decide",
        escalationId,
        by,
        controls: approvingAnything(approver),
        decision: { type: "approve", amounts: {} },
      }),
    send: () => [...takeJob(), ...tale.when({ type: "StartAction", ...step })],
    succeed: () => tale.when({ type: "EndAction", ...step, result: { status: "succeeded", receipt: "ENG-7" } }),
    reply: () => tale.reply("It happens on Safari too."),
  };
}

const nothingNew = planned();

test("only an approver's approval starts a call, and only with the arguments that were shown", () => {
  const { approve, send, succeed, asks } = awaitingApproval();
  expect(approve("U0OTHER")).toMatchObject([{ type: "DecisionRefused" }]);
  expect(send()).toEqual([]);

  expect(approve()).toMatchObject([{ type: "EscalationDecided" }, { type: "RemedyApproved", actions: [action] }]);
  expect(send()).toMatchObject([{ type: "RemedyClaimed" }, { type: "ActionStarted" }]);
  expect(succeed().at(-1)).toMatchObject({ type: "RunResumed" });
  expect(asks({ ...action, arguments: '{"more":1}' })[0]).toMatchObject({ type: "EscalationOpened" });
});

test("an approval lapses when the ticket changes before the call is sent", () => {
  const { approve, reply, send } = awaitingApproval();
  approve();
  reply();

  expect(send()).toEqual([]);
});

test("an approved call is not sent once the run that wanted it has been skipped", () => {
  const policy = Policy.parse({ onFailure: "fail_fast" });
  const { approve, finish, send, ticket } = awaitingApproval({ policy }, ["tech", "billing"]);
  finish("billing", { kind: "failed", reason: "it broke." });
  approve();

  expect(send()).not.toContainEqual(expect.objectContaining({ type: "ActionStarted" }));
  expect(actionsOf(ticket())).toMatchObject([{ status: "withdrawn" }]);
});

test("a withdrawn call is asked for again once triage has kept its task, with its first deadline", () => {
  const { reply, when, wait, finish, asks, journal } = awaitingApproval();
  wait(60);
  expect(reply()).toContainEqual(expect.objectContaining({ type: "EscalationWithdrawn" }));
  expect(when({ type: "Tick" })).toEqual([]);

  expect(finish("triage", nothingNew)).toMatchObject([{ type: "RunResumed" }]);
  expect(asks()[0]).toMatchObject({ type: "EscalationOpened", actions: [action], firstPutAt: journal[0]?.at });
});

test("an approval expires, a person is told, and the run goes on without the call", () => {
  const { wait, approve, send } = awaitingApproval();
  wait(86_400);

  expect(approve()).toMatchObject([{ type: "EscalationExpired" }, { cause: "expired" }, { type: "RunResumed" }]);
  expect(send()).toEqual([]);
});

test("a task that is done again does not repeat a call that was made", () => {
  const { approve, send, succeed, asks, reply, finish, ticket } = awaitingApproval();
  approve();
  send();
  succeed();
  finish("tech", reported([fact("a")]));
  reply();
  finish("triage", planned("tech"));

  expect(asks()).toMatchObject([{ type: "RunParked" }, { type: "RunResumed" }]);
  expect(send()).toEqual([]);
  expect(ticket().escalations).toHaveLength(1);
});

test.for(["lives", "dies"])("a call in flight is accounted for when the post is deleted and its worker %s", (fate) => {
  const { approve, send, succeed, takeJob, when, ticket } = awaitingApproval();
  approve();
  send();
  when({ type: "CancelTicket", reason: "Deleted." });
  expect(owed(ticket())).toContainEqual({ type: "remedy", escalationId });

  if (fate === "lives") succeed();
  takeJob();

  expect(actionsOf(ticket())).toMatchObject([{ status: fate === "lives" ? "succeeded" : "unknown" }]);
  expect(openEscalations(ticket())).toMatchObject(fate === "lives" ? [] : [{ cause: "action_unknown" }]);
});
