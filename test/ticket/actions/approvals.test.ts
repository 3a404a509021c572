import { expect, test } from "vitest";
import { owed } from "../../../src/ticket/owed.ts";
import { awaitingApproval, CANCEL } from "../cases.ts";
import { DONE, FINANCE, LEAD } from "../posted.ts";

test("one request, in the thread and the escalations channel, holds the whole remedy and calls its approver", () => {
  const ticket = awaitingApproval();

  expect(ticket.view()).toMatchObject({ status: "escalated", escalation: { kind: "approval" } });
  expect([...ticket.thread().slice(1), ...ticket.copies()]).toEqual(
    Array(2).fill(
      expect.stringMatching(
        /Refund \$49\.00[\s\S]+Cancel the Starter[\s\S]+\[ Approve[\s\S]+Duplicate charge[\s\S]+\(kb-201\)/,
      ),
    ),
  );
  expect(ticket.copies()[0]).toContain("archives/C0SUPPORT/p1000001");
  expect(ticket.pinged()).toEqual([LEAD]);
  expect(owed(ticket.state())).toEqual([]);
});

test.for(["49.01", "0", "-5", "10.001"])("a refund of $49 cannot be approved as %s", (amount_1) => {
  const ticket = awaitingApproval();

  expect(ticket.form(LEAD, "approve").submit({ amount_1 })).toMatch(/up to the \$49\.00 proposed|too many decimals/);
  expect(ticket.state().remedies).toEqual([]);
});

test("a raised amount is refused even when no form has checked it", () => {
  expect(awaitingApproval().decide(LEAD, { type: "approve", amounts: { "INV-1": 4_901 } })).toContain(
    "up to the $49.00",
  );
});

test("a lowered amount is what is paid, and the draft no longer promises the whole", () => {
  const ticket = awaitingApproval();

  ticket.form(LEAD, "approve").submit({ amount_1: "19.99" });
  ticket.carryOut(DONE, DONE);

  expect(ticket.state().remedies[0]?.steps).toMatchObject([
    { action: { amount: { minor: 1_999 } } },
    { action: CANCEL },
  ]);
  expect(ticket.view().draft).toContain("We have refunded $19.99");
  expect(ticket.view().draft).not.toContain("we refund the smaller charge");
});

test("a rejection needs a reason, does nothing, and takes the refund out of the draft", () => {
  const ticket = awaitingApproval();
  const form = ticket.form(LEAD, "reject");

  expect(form.submit({ reason: " " })).toBe("Write why you reject it.");
  form.submit({ reason: "They owe us for March" });

  expect(ticket.view().actions).toMatchObject([{ status: "rejected" }, { status: "rejected" }]);
  expect(ticket.thread()[1]).toContain("Rejected by @U0LEAD: “They owe us for March”");
  expect(ticket.card()).toMatch(/^\S+ Proposal rejected/);
  expect(ticket.view().draft).toContain("status filter");
  expect(ticket.view().draft).not.toContain("refund");
  expect(ticket.state().remedies).toEqual([]);
});

test("the first answer wins, and every copy then shows who decided", () => {
  const ticket = awaitingApproval();
  const second = ticket.form(LEAD, "reject");

  ticket.approve(FINANCE);
  expect([second.submit({ reason: "No" }), ticket.approve(FINANCE)]).toEqual(["too late", "too late"]);
  ticket.carryOut(DONE, DONE);

  expect([ticket.thread()[1], ...ticket.copies()]).toEqual(
    Array(2).fill(expect.stringMatching(/^Approved by @U0FINANCE[^[]+: done[^[]+$/)),
  );
});

test("a form opened before the ticket changed approves nothing, and the next one shows the change", () => {
  const ticket = awaitingApproval();
  const stale = ticket.form(LEAD, "approve");
  ticket.reply("Hold on, they may want to keep both plans");
  ticket.triage([]);

  expect(stale.submit({ amount_1: "49" })).toBe("too late");

  expect(ticket.thread()[1]).toContain("Withdrawn. The ticket changed.");
  expect(ticket.state().remedies).toEqual([]);
  expect(ticket.form(LEAD, "approve").text).toContain("may want to keep both plans");
});
