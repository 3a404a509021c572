import { expect, test } from "vitest";
import { type Action, type ActionType, authorityGap, kindOf } from "../../../src/ticket/actions/index.ts";
import { awaitingApproval, CALL, CANCEL, proposes, refund, triaged } from "../cases.ts";
import { AGENT, FINANCE, LEAD } from "../posted.ts";

test("someone who is no approver can neither approve nor reject, and each try is on the record", () => {
  const ticket = awaitingApproval();

  expect(ticket.approve(AGENT)).toContain("Only an approver");
  expect(ticket.decide(AGENT, { type: "reject", reason: "No" })).toContain("Only an approver");

  expect(ticket.journal.filter(({ type }) => type === "DecisionRefused")).toMatchObject([
    { by: { id: AGENT }, tried: "approve" },
    { by: { id: AGENT }, tried: "reject" },
  ]);
  expect(ticket.open()).toMatchObject([{ kind: "approval" }]);
});

test("an amount above the lead's tier is for finance", () => {
  const ticket = awaitingApproval({ billing: proposes(refund(1_490), CANCEL) });
  expect(ticket.thread()[1]).toContain("@U0FINANCE");

  expect(ticket.approve(LEAD)).toBe("You can approve up to $500.00, and this comes to $1,490.00.");
  // Lowering it is no way round, or the whole could be paid in slices.
  expect(ticket.form(LEAD, "approve").submit({ amount_1: "500" })).toContain("up to $500.00");
  expect(ticket.state().remedies).toEqual([]);

  ticket.approve(FINANCE);
  expect(ticket.state().remedies[0]?.steps).toMatchObject([{ action: { amount: { minor: 149_000 } } }, {}]);
});

test("with no approvers listed nobody can approve, and the request says so", () => {
  const ticket = awaitingApproval({ approvers: [] });

  expect(ticket.approve(FINANCE)).toContain("Only an approver");
  expect(ticket.thread()[1]).toContain("Nobody can approve this yet");
});

test("a tier's limit is on the whole remedy, and on its own currencies only", () => {
  const refund = (minor: number, currency: string) => ({ type: "refund", amount: { minor, currency } }) as Action;
  const lead = [{ upTo: { usd: 500, jpy: 500 } }];

  expect(authorityGap(lead, [refund(50_000, "usd"), refund(500, "jpy")])).toBeUndefined();
  expect(authorityGap(lead, [refund(30_000, "usd"), refund(30_000, "usd")])).toContain("comes to $600.00");
  expect(authorityGap(lead, [refund(501, "jpy")])).toContain("up to ¥500");
  expect(authorityGap(lead, [refund(1, "eur")])).toContain("cannot approve refunds in EUR");
});

/** A new kind of action does not compile until it has a row here. */
const KINDS: Record<ActionType, { action: Action; counts: boolean }> = {
  refund: { action: refund(49), counts: true },
  cancel_subscription: { action: CANCEL, counts: false },
  tool_call: { action: CALL, counts: false },
};

test.for(Object.values(KINDS))("a $action.type counts against an approver's limit: $counts", ({ action, counts }) => {
  const ticket = triaged(["billing"], { approvers: [{ users: [LEAD], upTo: { usd: 1 } }] });
  const { provider, amount } = kindOf(action);
  ticket.finish(
    "billing",
    provider === "mcp" ? { kind: "asked", questions: [{ callId: "1", action }] } : proposes(action),
  );

  expect(amount !== null).toBe(counts);
  expect(ticket.approve(AGENT)).toContain("Only an approver");
  expect(ticket.approve(LEAD)).toEqual(counts ? expect.stringContaining("You can approve up to $1.00") : undefined);
});

test("two refunds within the limit are refused when their sum is past it, and a cancellation adds nothing", () => {
  const withSecond = (units: number) =>
    awaitingApproval({ billing: proposes(refund(300), CANCEL, refund(units, "usd", "INV-2")) });

  expect(withSecond(200).approve(LEAD)).toBeUndefined();
  expect(withSecond(200.01).approve(LEAD)).toContain("comes to $500.01");
});
