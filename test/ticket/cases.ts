// What the specialists find for Acme, and tickets that are part of the way through.

import { type Action, money } from "../../src/ticket/actions/index.ts";
import type { Fact } from "../../src/ticket/facts/index.ts";
import type { RunOutcome } from "../../src/ticket/runs/index.ts";
import { ACME, type Desk, posted } from "./posted.ts";
import { fact, REFUND, reported } from "./story.ts";

export function article(id: string, passage: string): Fact {
  return { key: id, value: passage, source: id, title: "An article", article: id };
}

export function refund(units: number, currency = "usd", target = "INV-1"): Action {
  return { ...REFUND, target, amount: money(units, currency) };
}

export const CANCEL: Action = { type: "cancel_subscription", target: "sub_1", plan: "Starter", basis: "" };
export const CALL: Action = { type: "tool_call", target: "crm.refund", arguments: "{}" };
const price = money(49, "usd");
export const EVERY_KIND: Action[] = [
  refund(49),
  { type: "credit", target: "INV-2", amount: price, basis: "" },
  { ...CANCEL, price } as Action,
  { type: "cancel_at_period_end", target: "sub_2", plan: "Starter", price, endsOn: "1 Jul 2026", basis: "" },
  CALL,
];
export const DUPLICATE = fact("invoice", "Duplicate charge: INV-1");
export const EMPTY_EXPORT = fact("export", "The export finished with 0 rows");

export function proposes(...actions: Action[]): RunOutcome {
  const reply = "In that case we refund the smaller charge.";
  return reported([DUPLICATE, article("kb-201", reply)], { actions, reply });
}

export const findsCharge = reported([DUPLICATE]);
export const findsDuplicate = proposes(refund(49), CANCEL);
export const findsFilter = reported([EMPTY_EXPORT, article("kb-101", "Check the status filter.")], {
  reply: "Check the status filter.",
});
export const fails: RunOutcome = { kind: "failed", reason: "it broke." };
export const outOfCalls: RunOutcome = { kind: "over_budget", limit: "calls" };
export const accepts: RunOutcome = { kind: "reviewed", objections: [] };

export function rejects(taskId: string, feedback: string): RunOutcome {
  return { kind: "reviewed", objections: [{ taskId, feedback }] };
}

export function triaged(tasks: Parameters<ReturnType<typeof posted>["triage"]>[0], desk?: Desk) {
  const ticket = posted(desk);
  ticket.triage(tasks);
  return ticket;
}

/** Unless `billing` says otherwise, it proposes a refund of $49 and a cancellation. Tech has answered its part. */
export function awaitingApproval({ billing = findsDuplicate, ...desk }: Desk & { billing?: RunOutcome } = {}) {
  const ticket = triaged(["billing", "tech"], desk);
  ticket.finish("billing", billing);
  ticket.finish("tech", findsFilter);
  return ticket;
}

export function approved(desk?: Desk) {
  const ticket = awaitingApproval(desk);
  ticket.approve();
  return ticket;
}

export function handedOver() {
  return triaged([], { text: "Please sign our data processing addendum." });
}

export const GUESSED = { ...ACME, guessedFrom: "name" } as const;

/** Billing is at work on an account that was matched by name only. */
export function onGuessedAccount() {
  const ticket = posted();
  ticket.triage(["billing"], { customer: GUESSED });
  return ticket;
}
