import { expect, test } from "vitest";
import { awaitingApproval, findsDuplicate } from "../cases.ts";
import { posted } from "../posted.ts";

test("what an edited ticket no longer asks is dropped", () => {
  const ticket = awaitingApproval();

  ticket.edit("Their export is empty.");
  ticket.triage([], { dropped: ["billing"] });

  expect(ticket.view()).toMatchObject({ status: "answered", revision: 2, articles: ["kb-101"] });
  expect(ticket.view().answer).not.toContain("INV-");
});

test("an approval falls with the reply that named the customer", () => {
  const ticket = posted();
  const naming = ticket.reply("billing@acme.example");
  ticket.triage(["billing"]);
  ticket.finish("billing", findsDuplicate);

  naming.remove();
  ticket.triage([], { customer: { status: "unnamed" } });

  expect(ticket.view()).toMatchObject({ facts: [], actions: [{ status: "withdrawn" }, { status: "withdrawn" }] });
});

test("a helpdesk's edit withdraws the approval only when the customer has changed", () => {
  const ticket = awaitingApproval({ text: "billing@acme.example\nStatus: new" });

  ticket.edit("billing@acme.example\nStatus: assigned to Dana", { byApp: true });
  expect([ticket.atWork(), ticket.open().length]).toEqual([[], 1]);

  ticket.edit("hello@dunmore.example\nStatus: assigned to Dana", { byApp: true });
  expect(ticket.view().escalations).toMatchObject([{ kind: "approval", status: "withdrawn" }]);
});

test("edits apply in the order that they were made, whichever Slack delivers last", () => {
  const ticket = posted();
  const edit = (text: string, editedAt: number) => ticket.when({ type: "EditTicket", text, editedAt, byApp: false });

  edit("Wrong customer, ignore this.", 20);
  edit("Acme was charged twice.", 10);

  expect(ticket.state().text).toBe("Wrong customer, ignore this.");
});
