import { expect, test } from "vitest";
import { owed } from "../../../src/ticket/owed.ts";
import { approved, awaitingApproval, CANCEL, findsDuplicate, proposes, refund } from "../cases.ts";
import { AGENT, DONE, FINANCE, LEAD } from "../posted.ts";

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

  expect(ticket.form(LEAD, "approve").submit({ amount_1 })).toMatch(
    /up to the \$49\.00 proposed|too many decimals|in digits alone/,
  );
  expect(ticket.state().remedies).toEqual([]);
});

test("a raised amount is refused even when no form has checked it", () => {
  expect(awaitingApproval().decide(LEAD, { type: "approve", amounts: { "INV-1": 4_901 } })).toContain(
    "up to the $49.00",
  );
});

test("a lowered amount is what is paid, and the draft no longer promises the whole", () => {
  const ticket = awaitingApproval();

  const form = ticket.form(LEAD, "approve");
  expect(form.submit({ amount_1: "19.99", reason: undefined })).toMatch(/only this: Refund \$19\.99.+Say why/);
  form.submit({ amount_1: "19.99", reason: "They used a part." });
  ticket.carryOut(DONE, DONE);

  expect(ticket.state().remedies[0]?.steps).toMatchObject([
    { action: { amount: { minor: 1_999 } } },
    { action: CANCEL },
  ]);
  expect(ticket.card()).toContain("Lowered from $49.00 to $19.99. Reason: They used a part.");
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
  expect(ticket.view().draft).toContain("are not able to refund $49.00");
  expect(ticket.view().draft).not.toContain("we refund the smaller charge");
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
  ticket.edit("They were charged twice, but may want to keep both plans");
  ticket.triage([]);

  expect(stale.submit({ amount_1: "49" })).toBe("too late");

  expect(ticket.thread()[1]).toContain("Withdrawn. The ticket changed.");
  expect(ticket.state().remedies).toEqual([]);
  expect(ticket.form(LEAD, "approve").text).toContain("may want to keep both plans");
});

test("a long reason for a rejection is shown whole, and a reply does not bring the proposal back", () => {
  const ticket = awaitingApproval();
  const reason = `${"They used both plans. ".repeat(20)}That is all.`;

  ticket.form(LEAD, "reject").submit({ reason });
  ticket.edit("They were charged twice, and are asking again.");
  ticket.triage(["billing"]);
  ticket.finish("billing", findsDuplicate);

  expect(ticket.thread()[1]).toContain(reason);
  expect(ticket.open()).toEqual([]);
});

test("the approver sees what a cancellation does, and can untick it", () => {
  const ticket = awaitingApproval();
  const form = ticket.form(LEAD, "approve");
  expect(form.text).toMatch(/ends at once.+pending prorations are dropped/);

  expect(form.submit({ amount_1: "49", steps: "", reason: "No" })).toContain("Tick at least one");
  form.submit({ amount_1: "49", steps: "0", reason: "They still use Starter." });
  ticket.carryOut(DONE);

  expect(ticket.view().actions).toMatchObject([{ status: "succeeded" }, { status: "rejected" }]);
  expect(ticket.view().draft).toMatch(/We have refunded \$49\.00 on invoice INV-1\. We have not cancelled/);
});

test("a person's proposal takes the place of a specialist's on that record, and goes to an approver", () => {
  const ticket = awaitingApproval({ billing: proposes(refund(49)) });

  ticket.propose(AGENT, refund(20), "Half was used.");

  expect(ticket.open()).toMatchObject([{ actions: [refund(20)], proposedBy: { id: AGENT } }]);
  expect(ticket.thread().at(-1)).toMatch(/@U0AGENT proposes:[\s\S]+Half was used/);
  expect(ticket.approve()).toBeUndefined();
});

test("an approved refund that waits to be done by hand stays open when the post is deleted", () => {
  const ticket = approved();
  ticket.remedyJob().ends("by_hand");

  ticket.deletePost();

  expect(ticket.view()).toMatchObject({ status: "escalated", escalation: { cause: "by_hand" } });
});
