import { expect, test } from "vitest";
import { type Action, type ActionType, kindOf, type PastAction } from "../../../src/ticket/actions/index.ts";
import { awaitingApproval, CALL, CANCEL, EVERY_KIND, proposes, refund, triaged } from "../cases.ts";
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

  expect(ticket.approve(LEAD)).toContain("You can approve up to $500.00, and this comes to $1,490.00.");
  // Lowering it is no way round, or the whole could be paid in slices.
  expect(ticket.form(LEAD, "approve").submit({ amount_1: "500", reason: "Less" })).toContain("up to $500.00");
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
  const approvers = [{ users: [LEAD], upTo: { usd: 500, jpy: 500 } }];
  const gap = (...actions: Action[]) => awaitingApproval({ approvers, billing: proposes(...actions) }).approve(LEAD);

  expect(gap(refund(500), refund(500, "jpy", "INV-2"))).toBeUndefined();
  expect(gap(refund(300), refund(200.01, "usd", "INV-2"))).toContain("comes to $500.01");
  expect(gap(refund(501, "jpy"))).toContain("up to ¥500");
  expect(gap(refund(1, "eur"))).toContain("cannot approve amounts in EUR");
});

/** A new kind of action does not compile until it has a row here. */
const COUNTS: Record<ActionType, boolean> = {
  refund: true,
  credit: true,
  cancel_subscription: true,
  cancel_at_period_end: true,
  tool_call: false,
};

test.for(EVERY_KIND)("a $type counts against an approver's limit unless it is a call", (action) => {
  const ticket = triaged(["billing"], { approvers: [{ users: [LEAD], upTo: { usd: 1 } }] });
  const isCall = kindOf(action).provider === "mcp";
  ticket.finish("billing", isCall ? { kind: "asked", questions: [{ callId: "1", action }] } : proposes(action));

  expect(ticket.approve(AGENT)).toContain("Only an approver");
  expect(ticket.approve(LEAD)).toEqual(COUNTS[action.type] ? expect.stringContaining("up to $1.00") : undefined);
});

test("a subscription whose price varies needs an approver with no limit", () => {
  const ticket = awaitingApproval({ billing: proposes({ ...CANCEL, price: null } as Action) });

  expect(ticket.approve(LEAD)).toContain("only an approver with no limit");
  expect(ticket.approve(FINANCE)).toBeUndefined();
});

test("a limit covers what that approver approved for the customer in the last 30 days", () => {
  const gapAfter = (at: string, id = LEAD, status: PastAction["status"] = "succeeded") => {
    const past = { action: refund(460), status, by: { id, name: id }, at, ticketId: 7, thread: null };
    const history = [{ ...past, reason: undefined, isCommitted: true }];
    return awaitingApproval({ history, billing: proposes(refund(49)) }).approve(LEAD);
  };

  expect(gapAfter("2026-05-20")).toContain("also approved $460.00 for this customer in the last 30 days");
  expect([gapAfter("2026-04-20"), gapAfter("2026-05-20", FINANCE), gapAfter("2026-05-20", LEAD, "rejected")]).toEqual(
    Array(3).fill(undefined),
  );
});

test.for([
  { selfApproval: "alone", others: [FINANCE], may: false },
  { selfApproval: "alone", others: [], may: true },
  { selfApproval: "never", others: [], may: false },
  { selfApproval: "always", others: [FINANCE], may: true },
] as const)(
  "with $selfApproval and $others to ask, a lead may approve their own: $may",
  ({ selfApproval, others, may }) => {
    const desk = { selfApproval, billing: proposes(refund(49)), approvers: [{ users: [LEAD, ...others], upTo: null }] };
    const [posted, proposed] = [awaitingApproval({ ...desk, author: LEAD }), awaitingApproval(desk)];
    proposed.propose(LEAD, refund(20));

    expect([posted.approve(LEAD), proposed.approve(LEAD)]).toEqual(
      may ? [undefined, undefined] : [expect.stringContaining("You posted"), expect.stringContaining("You proposed")],
    );
    expect(posted.pinged()).toEqual(may ? [LEAD, ...others] : others);
  },
);

test("an entry that lists tools approves calls to those only", () => {
  const gap = (tools: string[]) => {
    const ticket = triaged(["billing"], { approvers: [{ users: [LEAD], upTo: null, tools }] });
    ticket.finish("billing", { kind: "asked", questions: [{ callId: "1", action: CALL }] });
    return ticket.approve(LEAD);
  };

  expect([gap(["crm.*"]), gap(["crm.refund"])]).toEqual([undefined, undefined]);
  for (const tools of [[], ["crm.note"]]) expect(gap(tools)).toContain("calls to crm.refund");
});
