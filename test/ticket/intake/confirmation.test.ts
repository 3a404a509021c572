import { expect, test } from "vitest";
import { article, CALL, findsCharge, findsDuplicate, GUESSED, onGuessedAccount } from "../cases.ts";
import { AGENT, DONE } from "../posted.ts";
import { reported } from "../story.ts";

function awaitingConfirmation() {
  const ticket = onGuessedAccount();
  ticket.finish("billing", findsDuplicate);
  return ticket;
}

test("a refund on an account matched by name waits for a person to confirm it, once", () => {
  const ticket = awaitingConfirmation();
  expect(ticket.view().escalations).toMatchObject([{ kind: "question" }]);

  ticket.form(AGENT, "answer").submit({ answer: "0" });
  expect(ticket.view()).toMatchObject({ escalation: { kind: "approval" }, notChecked: [] });

  ticket.reply("They were charged twice in March too.");
  ticket.triage(["billing"], { customer: GUESSED });
  ticket.finish("billing", findsDuplicate);
  expect(ticket.open()).toMatchObject([{ kind: "approval" }]);

  ticket.approve();
  ticket.carryOut(DONE, DONE);
  expect(ticket.view().answer).toContain("INV-1: done");
});

test("an account that a person rules out takes its findings with it, and is not guessed again", () => {
  const ticket = awaitingConfirmation();
  const findsPolicy = reported([article("kb-201", "We refund duplicates.")]);

  ticket.form(AGENT, "answer").submit({ answer: "1" });
  ticket.finish("billing", findsPolicy);
  ticket.reply("They were charged twice in March too.");
  ticket.triage(["billing"], { customer: GUESSED });
  ticket.finish("billing", findsPolicy);

  expect(ticket.view()).toMatchObject({ customer: null, escalation: { kind: "handover" }, actions: [] });
  expect(ticket.card()).not.toContain("INV-");
});

test("an answer that moves no money goes on with no question, and the card says how the account was matched", () => {
  const ticket = onGuessedAccount();

  ticket.finish("billing", findsCharge);

  expect(ticket.view()).toMatchObject({ status: "answered", escalations: [] });
  expect(ticket.card()).toContain("Acme (matched by company name)");
});

test("when nobody confirms in time, a person gets the ticket and nothing can be approved", () => {
  const ticket = awaitingConfirmation();

  ticket.hoursPass(48);

  expect(ticket.open()).toMatchObject([{ kind: "handover", cause: "expired" }]);
});

test("a call to another system waits for the account to be confirmed too", () => {
  const ticket = onGuessedAccount();

  ticket.finish("billing", { kind: "asked", questions: [{ callId: "1", action: CALL }] });

  expect(ticket.open()).toMatchObject([{ kind: "question" }]);
});
