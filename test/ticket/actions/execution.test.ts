import { describe, expect, test } from "vitest";
import { owed } from "../../../src/ticket/owed.ts";
import { approved, awaitingApproval, findsDuplicate } from "../cases.ts";
import { AGENT, DONE, LEAD, type Posted } from "../posted.ts";

const REFUSED = { status: "failed", reason: "the card is closed" } as const;

/** Each attempt sends the refund and hears nothing back, until no attempts are left. */
function neverConfirmed(ticket: Posted) {
  for (let attempt = 0; attempt < 7; attempt++) ticket.remedyJob().starts(0);
}

test("once every step is done, the ticket is answered and the draft says what was done", () => {
  const ticket = approved();

  ticket.carryOut(DONE, DONE);

  expect(ticket.view()).toMatchObject({
    status: "answered",
    actions: [{ status: "succeeded" }, { status: "succeeded" }],
    draft: expect.stringContaining("We have refunded $49.00 on invoice INV-1 and cancelled your Starter subscription."),
  });
});

test.for([
  ["lapsed", "The account changed"],
  ["old_charge", "now older than 90 days"],
  ["repeated", "already approved on BL-7"],
] as const)("a remedy that ends as %s does nothing, and a person is told why", ([ending, why]) => {
  const ticket = approved();

  ticket.remedyJob().ends(ending, "BL-7");

  expect(ticket.view()).toMatchObject({
    escalation: { cause: "lapsed", reason: expect.stringContaining(why) },
    actions: [{ status: "withdrawn" }, { status: "withdrawn" }],
  });
  expect(ticket.thread()[1]).toContain("the approval lapsed");
});

test("a result that stays unknown goes to a person, and nothing more is tried", () => {
  const ticket = approved();

  neverConfirmed(ticket);

  expect(ticket.view().actions).toMatchObject([{ status: "unknown" }, { status: "withdrawn" }]);
  expect(ticket.card()).toMatch(/Unknown: Refund \$49\.00.+Look there before trying again\. Not tried: Cancel/);
  expect(owed(ticket.state())).toEqual([]);
});

test("when the refund is refused, the subscription is left alone", () => {
  const ticket = approved();
  const job = ticket.remedyJob();
  job.starts(0);

  job.records(0, REFUSED);

  expect(job.starts(1)).toEqual([]);
  expect(ticket.view().actions).toMatchObject([{ status: "failed" }, { status: "withdrawn" }]);
});

test("what an older attempt says of a remedy is ignored, and the latest attempt finishes it", () => {
  const ticket = approved();
  const older = ticket.remedyJob();
  older.starts(0);
  const latest = ticket.remedyJob();

  expect([older.records(0, REFUSED), older.starts(1), older.ends("lapsed")]).toEqual([[], [], []]);

  latest.records(0, DONE);
  latest.starts(1);
  latest.records(1, DONE);
  expect(ticket.view()).toMatchObject({
    status: "answered",
    actions: [{ status: "succeeded" }, { status: "succeeded" }],
  });
});

test.for<[string, (ticket: Posted) => void]>([
  ["action_unknown", neverConfirmed],
  ["action_failed", (ticket) => ticket.carryOut(REFUSED)],
])("after %s, only a resolution clears the ticket", ([cause, goWrong]) => {
  const ticket = approved();
  goWrong(ticket);

  const refusal = ticket.decide(AGENT, { type: "redirect", specialist: "billing", hint: "Did it go through?" });
  ticket.reply("They are asking when the refund arrives");
  ticket.triage(["billing"]);
  ticket.finish("billing", findsDuplicate);

  expect(refusal).toBe("This ticket can now only be resolved.");
  expect(ticket.card()).not.toContain("Send to a specialist");
  expect(ticket.view().escalations).toMatchObject([{ kind: "approval" }, { cause, status: "open" }]);
});

describe("on a desk that can only read its billing", () => {
  test("the form says that a person must act, and the approver and the agent are then called", () => {
    const ticket = awaitingApproval({ performs: [] });
    expect(ticket.form(LEAD, "approve").text).toContain("a person must then do this");

    ticket.approve();
    ticket.remedyJob().ends("by_hand");
    expect(ticket.thread().at(-1)).toMatch(/@U0LEAD @U0AGENT BL-1 needs a person[\s\S]+Refund \$49/);

    ticket.form(AGENT, "resolve").submit({ resolution: "Refunded" });
    expect(ticket.view().status).toBe("resolved");
    expect(ticket.card()).not.toContain("not done");
  });

  test("a reply does not put the same refund up for approval again", () => {
    const ticket = approved({ performs: [] });
    ticket.remedyJob().ends("by_hand");

    ticket.reply("They are asking when the refund arrives");
    ticket.triage(["billing"]);
    ticket.finish("billing", findsDuplicate);

    expect(ticket.view().escalations).toMatchObject([{ kind: "approval" }, { cause: "by_hand", status: "open" }]);
    expect(ticket.view().actions).toHaveLength(2);
  });
});
