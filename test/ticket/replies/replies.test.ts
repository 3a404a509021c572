import { expect, test } from "vitest";
import { ON_HOLD, UNSEEN_REPLY } from "../../../src/ticket/escalations/index.ts";
import { accountChoice, ReplyKind } from "../../../src/ticket/intake/index.ts";
import {
  approved,
  article,
  awaitingApproval,
  findsDuplicate,
  findsFilter,
  handedOver,
  proposes,
  refund,
  triaged,
} from "../cases.ts";
import { ACME, AGENT, DONE, FINANCE, LEAD, posted, task } from "../posted.ts";
import { reported } from "../story.ts";

function answered(desk = {}) {
  const ticket = triaged(["tech"], desk);
  ticket.finish("tech", findsFilter);
  return ticket;
}

test("25 remarks change nothing, and leave the approval standing", () => {
  const ticket = awaitingApproval();
  const before = ticket.thread();

  for (let n = 0; n < 25; n++) ticket.reply("Thanks, I've let the customer know", "remark");

  expect([ticket.atWork(), ticket.thread()]).toEqual([[], before]);
  expect(ticket.form(LEAD, "approve").text).toContain("I've let the customer know");
  expect(ticket.approve()).toBeUndefined();
});

test("a detail holds the approval, which then stands with the reply on it, even if its work was done again", () => {
  const ticket = awaitingApproval();

  ticket.reply("They are on the annual plan");
  expect([ticket.approve(), ticket.thread()[1]]).toEqual([ON_HOLD, expect.stringContaining("On hold")]);
  ticket.triage(["billing"]);
  ticket.finish("billing", findsDuplicate);

  expect(ticket.thread().slice(1)).toEqual([expect.stringMatching(/Read this reply first.+\n.+annual plan/)]);
  expect(ticket.view()).toMatchObject({ revision: 2, actions: [{ status: "proposed" }, { status: "proposed" }] });
  expect(ticket.approve()).toBeUndefined();
});

test("an instruction that changes the proposal replaces its approval", () => {
  const ticket = awaitingApproval();

  ticket.reply("Only the refund", "instruction");
  ticket.triage(["billing"]);
  ticket.finish("billing", proposes(refund(49)));

  expect(ticket.state().escalations).toMatchObject([
    { status: "withdrawn" },
    { status: "open", actions: [refund(49)] },
  ]);
});

test("a form that was opened before a doubtful reply cannot approve", () => {
  const ticket = awaitingApproval();
  const form = ticket.form(LEAD, "approve");

  ticket.reply("hm, hang on", "remark", { isHarmless: false });

  expect(form.submit({ amount_1: "49" })).toBe(UNSEEN_REPLY);
  expect(ticket.form(LEAD, "approve").submit({ amount_1: "49" })).toBeUndefined();
});

test("what is approved waits for a reply to be read, and goes on only after a harmless one", () => {
  for (const [kind, isHarmless, goesOn] of [
    ["remark", true, true],
    ["remark", false, false],
    ["question", false, false],
  ] as const) {
    const ticket = approved();
    const reply = ticket.reply("Words", null, { isHarmless });
    expect(ticket.remedyJob().starts(0)).toEqual([]);

    reply.read(kind);

    expect(ticket.remedyJob().starts(0).length > 0).toBe(goesOn);
    expect(ticket.open().map(({ kind }) => kind)).toEqual(goesOn ? [] : ["approval"]);
  }
});

test("a question is answered below it, and the card stays as it was", () => {
  const ticket = answered();
  const card = ticket.card();

  ticket.reply("Can they pay by PayPal?", "question", { task: task("billing") });
  expect(ticket.view().status).toBe("answered");
  ticket.finish("billing", reported([article("kb-204", "Cards only.")], { reply: "Cards only." }));

  expect(ticket.thread()).toEqual([card, expect.stringMatching(/Cards only\.[\s\S]+kb-204/)]);
});

test("a question with no answer can be passed to the approvers, once, and the draft stays", () => {
  const ticket = answered();
  const { ts } = ticket.reply("Do we ship to Mars?", "question");
  expect(ticket.thread()[1]).toMatch(/I could not find that[\s\S]+Ask a person/);

  for (const _ of [1, 2]) ticket.when({ type: "AskPerson", replyTs: ts });
  expect([ticket.pinged(), ticket.open().length, ticket.view().draft]).toEqual([[LEAD], 1, expect.any(String)]);
  ticket.decide(LEAD, { type: "answer", text: "Not yet." });

  expect(ticket.thread().at(-1)).toMatch(/@U0AGENT @U0LEAD answered “Not yet\.”/);
  expect(ticket.view().status).toBe("answered");
});

test.for(ReplyKind.options)(
  "a mention that is read as %s gets one response, on an open ticket or a closed one",
  (kind) => {
    const [open, closed] = [answered(), answered()];
    closed.when({ type: "TakeOver", by: AGENT });

    for (const ticket of [open, closed]) {
      ticket.reply("Words", kind, { mentionsBot: true });
      expect(ticket.state().responses).toHaveLength(1);
    }
  },
);

test("a reply answers an open question, and its run goes on", () => {
  const ticket = triaged(["tech"]);
  ticket.parks("tech", "Which month?");

  ticket.reply("May", "answer", { answers: { escalationId: "esc-1", text: "May" } });

  expect([ticket.atWork(), ticket.thread()[1]]).toEqual([["tech"], expect.stringContaining("answered “May”")]);
});

test("a request for other wording has the reply composed again, and shown below", () => {
  const ticket = triaged(["tech"], { engine: "claude" });
  ticket.finish("tech", reported([], { engine: "claude", reply: "A long reply." }));

  ticket.reply("shorter please", "rewrite");
  ticket.finish("composer", { kind: "composed", reply: "Short." });

  expect([ticket.view().draft, ticket.thread()[1]]).toEqual([
    "Short.",
    expect.stringMatching(/reworded[\s\S]+Short\./),
  ]);
});

test("only a person takes a ticket over, by a reply or the button", () => {
  const [byReply, byApp] = [posted(), posted()];
  expect(byReply.card()).toContain("[ Take over ]");

  byReply.reply("I'm on it", "take_over");
  byApp.reply("I'll take it", "take_over", { user: null });

  expect([byReply.view().status, byApp.view().status]).toEqual(["resolved", "working"]);
});

test("an expired approval is asked for again on request, whoever proposed it", () => {
  const [specialists, persons] = [awaitingApproval(), answered()];
  persons.propose(AGENT, refund(20));

  for (const ticket of [specialists, persons]) {
    ticket.hoursPass(25);
    ticket.reply("Please approve", "retry");
    expect(ticket.open()).toMatchObject([{ kind: "approval" }]);
  }
});

test("work that failed is done again on request", () => {
  const ticket = triaged(["tech"]);
  ticket.finish("tech", { kind: "failed", reason: "it broke." });

  ticket.reply("try again", "retry");
  ticket.finish("tech", findsFilter);

  expect(ticket.view().status).toBe("answered");
});

test.for(["expires", "None of these"])(
  "when the account question ends with “%s”, a person gets the ticket",
  (ending) => {
    const ticket = posted();
    const candidates = [ACME.customer, { id: "cus_2", name: "Harbor" }];
    ticket.triage(["billing"], { customer: { status: "several", candidates } });
    ticket.parks("billing", { question: "Which?", choices: [...candidates.map(accountChoice), "None of these"] });

    if (ending === "expires") ticket.hoursPass(25);
    else ticket.decide(AGENT, { type: "answer", text: ending });
    ticket.finish("billing", findsFilter);

    expect(ticket.view()).toMatchObject({
      draft: null,
      escalation: { reason: expect.stringContaining("whose account") },
    });
  },
);

test("the author is told once: of a rejection, of a hint, and of an approval when it has been carried out", () => {
  const [rejected, paid, redirected] = [awaitingApproval(), approved(), handedOver()];
  const toAuthor = (ticket: typeof paid) => ticket.thread().filter((message) => message.startsWith(":bell: @U0AGENT"));

  rejected.decide(FINANCE, { type: "reject", reason: "No" });
  expect(toAuthor(paid)).toEqual([]);
  paid.carryOut(DONE, DONE);
  redirected.decide(LEAD, { type: "redirect", specialist: "tech", hint: "Look under Legal" });

  expect(toAuthor(rejected)).toEqual([expect.stringContaining("Rejected by @U0FINANCE")]);
  expect(toAuthor(paid)).toEqual([expect.stringContaining("$49.00 on invoice INV-1: done")]);
  expect(toAuthor(redirected)).toEqual([expect.stringContaining("Look under Legal")]);
  expect(awaitingApproval().copies()[0]).toContain("for @U0LEAD");
});

test("a Wrong mark lasts as long as the answer that it judged, and its correction becomes the draft", () => {
  const ticket = answered();
  const by = { id: AGENT, name: "Sam" };
  ticket.when({ type: "GiveFeedback", by, helped: false, reason: "Old advice", correction: "Clear the date." });

  ticket.reply("looking after lunch", "remark", { user: LEAD });
  ticket.reply("It is on Safari");
  ticket.triage([]);
  expect(ticket.card()).toMatch(/says that this is wrong: “Old advice”[\s\S]+Clear the date[\s\S]+Correct and save/);

  ticket.edit("Their webhooks are late");
  ticket.triage(["tech"]);
  ticket.finish("tech", reported([article("kb-104", "Check the endpoint.")]));
  expect(ticket.view().feedback).toEqual([]);
});

test("a resolution with a title and no specialist is an error, and a saved article shows on the card", () => {
  const ticket = handedOver();
  const form = ticket.form(LEAD, "resolve");

  expect(form.submit({ resolution: "Done", title: "Signing" })).toBe("Choose whose article it is.");
  form.submit({ resolution: "Done", title: "Signing", specialist: "1" });

  expect(ticket.card()).toContain("Saved as the article “Signing”");
});

test("erasure blanks a response", () => {
  const ticket = answered();
  ticket.reply("Secret question?", "question", { closest: [article("kb-9", "Secret")] });

  ticket.erase();
  ticket.when({ type: "Tick" });

  expect(ticket.thread()).toEqual(["BL-1 was erased.", "BL-1 was erased."]);
  expect(JSON.stringify(ticket.journal)).not.toContain("Secret");
});

test("an action that was approved at a lower amount is not proposed again", () => {
  const ticket = awaitingApproval({ billing: proposes(refund(49)) });
  ticket.form(LEAD, "approve").submit({ amount_1: "20", reason: "Less" });
  ticket.carryOut(DONE);

  ticket.reply("It is cus_1");
  ticket.triage(["billing"]);
  ticket.finish("billing", proposes(refund(49)));

  expect(ticket.open()).toEqual([]);
});

test("a lead cannot approve an action that their own reply brought in, and is told when an instruction changed nothing", () => {
  const ticket = answered();
  ticket.reply("Refund $49 of INV-1", "instruction", { user: LEAD });
  ticket.triage(["billing"]);
  ticket.finish("billing", proposes(refund(49)));
  expect(ticket.approve(LEAD)).toContain("You proposed this");

  ticket.reply("Make it less", "instruction");
  ticket.triage([]);

  expect(ticket.thread().at(-1)).toContain("has not changed the proposal");
});

test("a reply while a refund is pending stops the steps after it", () => {
  const ticket = approved();
  ticket.carryOut({ status: "pending", receipt: "re_1" });
  ticket.hoursPass(1);
  ticket.reply("Do not cancel", "instruction");

  ticket.when({ type: "RecordCheck", escalationId: "esc-1", step: 0, result: DONE });

  expect(ticket.open()).toMatchObject([{ reason: expect.stringContaining("Not tried: Cancel") }]);
});

test("a correction does not outlast a decision, and an approver hears when a take-over stops what they approved", () => {
  const [corrected, takenOver] = [awaitingApproval(), approved()];
  corrected.when({
    type: "GiveFeedback",
    by: { id: AGENT, name: "Sam" },
    helped: false,
    reason: "Tone",
    correction: "We will refund you.",
  });

  corrected.decide(LEAD, { type: "reject", reason: "No" });
  takenOver.reply("I'm on it", "take_over");

  expect(corrected.view().draft).toContain("not able to refund");
  expect(takenOver.thread().at(-1)).toMatch(/^:bell: @U0LEAD .+lapsed/);
});
