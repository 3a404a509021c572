import { expect, test } from "vitest";
import { awaitingApproval, findsFilter, handedOver, triaged } from "../cases.ts";
import { DONE, FINANCE, LEAD } from "../posted.ts";

test("an approval gets a reminder, then a backup approver, then expires", () => {
  const ticket = awaitingApproval();

  ticket.hoursPass(1.1);
  expect(ticket.thread().slice(2)).toEqual([expect.stringContaining("@U0LEAD BL-1 is still waiting")]);
  ticket.hoursPass(3);
  expect(ticket.thread().slice(3)).toEqual([expect.stringMatching(/@U0FINANCE.+Can you take it\?/)]);
  ticket.hoursPass(20);

  expect(ticket.view()).toMatchObject({
    escalations: [{ kind: "approval", status: "expired", decided: null }, { cause: "expired" }],
    actions: [{ status: "withdrawn" }, { status: "withdrawn" }],
  });
  expect(ticket.thread().join("\n")).not.toMatch(/reject|\[ Approve/i);
});

test("a form left open past the deadline approves nothing, and nobody is reminded of what has expired", () => {
  const ticket = awaitingApproval();
  const form = ticket.form(LEAD, "approve");

  ticket.hoursPass(25, { swept: false });

  expect(form.submit({ amount_1: "49" })).toBe("too late");
  expect(ticket.thread().slice(1)).toEqual([
    expect.stringMatching(/^Expired/),
    expect.stringContaining("Nobody decided"),
  ]);
  expect(ticket.state().remedies).toEqual([]);
});

test("talk in the thread does not put off the backup approver", () => {
  const ticket = awaitingApproval();

  ticket.hoursPass(3);
  ticket.reply("The customer has written again and is getting impatient");
  ticket.triage([]);
  expect(ticket.pinged()).not.toContain(FINANCE);
  ticket.hoursPass(1.5);

  expect(ticket.pinged()).toContain(FINANCE);
});

test("an approval that has expired is asked for again, with new deadlines, when someone replies", () => {
  const ticket = awaitingApproval();
  ticket.hoursPass(25);
  expect(ticket.card()).toContain("Reply here to ask again");

  ticket.reply("Sorry, I was away. Ask me again");
  ticket.triage([]);
  ticket.hoursPass(23);
  ticket.approve();
  ticket.carryOut(DONE, DONE);

  expect(ticket.view().status).toBe("answered");
});

test("when a question expires, its specialist goes on without the answer", () => {
  const ticket = triaged(["tech"]);
  ticket.parks("tech", "Which month?");

  ticket.hoursPass(25);
  ticket.finish("tech", findsFilter);

  expect(ticket.view().status).toBe("answered");
});

test("a handover calls on the approvers, and then waits for as long as it takes", () => {
  const ticket = handedOver();

  ticket.hoursPass(100);

  expect(ticket.thread()[1]).toContain("@U0LEAD Nobody has got to BL-1");
  expect(ticket.view().escalation).toMatchObject({ kind: "handover", status: "open" });
});
