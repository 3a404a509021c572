import { expect, test } from "vitest";
import type { Action } from "../../src/ticket/actions/index.ts";
import { THREAD_LIMITS } from "../../src/ticket/budget/index.ts";
import { openEscalations } from "../../src/ticket/lookups.ts";
import { statusOf } from "../../src/ticket/state.ts";
import { intakeRate } from "../../src/work/intake-rate.ts";
import { fact, planned, reported, story } from "../ticket/story.ts";

const CANCEL: Action = { type: "cancel_subscription", target: "sub_1", plan: "Pro", basis: "" };

function awaitingApproval() {
  const told = story();
  told.finish("triage", planned("billing"));
  told.finish("billing", reported([fact("kb-1")], { actions: [CANCEL] }));
  let replies = 0;
  const reply = (text: string) => told.reply(text, "remark", `${++replies}.0`);
  return { ...told, reply, causes: () => openEscalations(told.ticket()).map(({ cause }) => cause) };
}

test("a reply past the last withdraws the approval and calls a person, once", () => {
  const { reply, when, ticket, causes } = awaitingApproval();
  for (let count = 0; count < THREAD_LIMITS.replies; count++) reply("thanks");

  expect(causes()).toEqual(["approval"]);
  reply("Wrong customer, do not cancel");

  expect(openEscalations(ticket())).toMatchObject([{ reason: expect.stringContaining("up to 100 replies") }]);
  expect(reply("Did you see that?")).toEqual([]);
  when({ type: "TakeOver", by: "U1" });
  expect(statusOf(ticket())).toBe("resolved");
});

test("edits have a limit, and a reply can be deleted even after it", () => {
  const { when, reply, ticket, causes } = awaitingApproval();
  reply("Their private number is 555 0100");
  for (let count = 0; count <= THREAD_LIMITS.edits; count++)
    when({ type: "EditTicket", text: `Version ${count}`, byApp: false });
  when({ type: "ChangeFollowUp", ts: "1.0", user: null, text: "" });

  expect(ticket()).toMatchObject({ text: "Version 99", followUps: [{ text: "" }] });
  expect([statusOf(ticket()), ...causes()]).toEqual(["escalated", "long_thread"]);
});

test("replies and edits cannot take a ticket past its size", () => {
  const [replied, edited] = [awaitingApproval(), awaitingApproval()];
  replied.reply("row ".repeat(50_000));
  edited.when({ type: "EditTicket", text: "row ".repeat(50_001), byApp: false });

  expect([...replied.causes(), ...edited.causes()]).toEqual(["long_thread", "long_thread"]);
});

test("a message that Slack sends twice takes one place, which is free again a minute later", () => {
  const admits = intakeRate(2);
  const arrivals = [
    ["a", 0],
    ["a", 1],
    ["b", 2],
    ["c", 59_999],
    ["d", 60_000],
    ["e", 60_001],
  ] as const;

  expect(arrivals.filter(([ts, now]) => !admits({ channel: "C1", ts }, now)).map(([ts]) => ts)).toEqual(["c", "e"]);
});
