import { expect, test } from "vitest";
import { article, awaitingApproval, findsDuplicate } from "../cases.ts";
import { posted } from "../posted.ts";
import { reported } from "../story.ts";

test("a reply raises the revision and withdraws the approval, and findings that triage leaves alone stand", () => {
  const ticket = awaitingApproval();

  ticket.reply("Their webhooks are not arriving either");
  ticket.triage(["tech"]);
  expect(ticket.atWork()).toEqual(["tech"]);
  ticket.finish("tech", reported([article("kb-104", "Check the endpoint.")]));

  expect(ticket.view()).toMatchObject({
    revision: 2,
    articles: ["kb-201", "kb-104"],
    escalations: [{ status: "withdrawn" }, { kind: "approval", status: "open" }],
  });
  expect(ticket.thread()[1]).toMatch(/^Withdrawn\. The ticket changed\.[^[]+$/);
});

test("what an edited ticket no longer asks is dropped", () => {
  const ticket = awaitingApproval();

  ticket.edit("Their export is empty.");
  ticket.triage([], { dropped: ["billing"] });

  expect(ticket.view()).toMatchObject({ status: "answered", revision: 2, articles: ["kb-101"] });
  expect(ticket.view().answer).not.toContain("INV-");
});

test.for([
  "Thanks!",
  "thank you, that's perfect :tada:",
  "👍",
  "ok @U0BOT",
  "Thanks Dana!",
  "thanks everyone",
  "+1",
  "Any update?",
  "@U0LEAD can you approve this please?",
])("%s reruns nothing, and leaves the approval standing", (text) => {
  const ticket = awaitingApproval();
  const before = ticket.thread();

  ticket.reply(text);

  expect([ticket.atWork(), ticket.thread()]).toEqual([[], before]);
  expect(ticket.view()).toMatchObject({ revision: 1, escalations: [{ status: "open" }] });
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
