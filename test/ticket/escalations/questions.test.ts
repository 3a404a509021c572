import { expect, test } from "vitest";
import { triaged } from "../cases.ts";
import { AGENT, LEAD } from "../posted.ts";

test("a question parks its run, and the answer becomes a fact from that person", () => {
  const ticket = triaged(["tech"]);
  ticket.parks("tech", "Which browser is it?");
  expect(ticket.view()).toMatchObject({ status: "escalated", escalation: { kind: "question" } });
  expect([ticket.thread()[1], ...ticket.copies()]).toEqual(
    Array(2).fill(expect.stringContaining("Tech asks: Which browser")),
  );
  const form = ticket.form(LEAD, "answer");

  expect(form.submit({ answer: " " })).toBe("Write an answer.");
  form.submit({ answer: "Safari 19" });

  expect(ticket.atWork()).toEqual(["tech"]);
  expect(ticket.view().facts).toMatchObject([{ value: "Safari 19", source: "person:U0LEAD" }]);
  expect(ticket.copies()[0]).toContain("@U0LEAD answered “Safari 19”");
});

test("a run with two questions waits for both answers", () => {
  const ticket = triaged(["tech"]);
  ticket.parks("tech", "Which month?", { question: "Which format?", choices: ["CSV", "Excel"] });

  ticket.form(AGENT, "answer", "Which format?").submit({ answer: "1" });
  expect([ticket.view().status, ticket.atWork()]).toEqual(["escalated", []]);
  ticket.form(AGENT, "answer", "Which month?").submit({ answer: "November" });

  expect(ticket.atWork()).toEqual(["tech"]);
  expect(ticket.view().facts.map(({ value }) => value)).toEqual(["November", "Excel"]);
});

test("questions from two specialists, answered in reverse order, each reach the one that asked", () => {
  const ticket = triaged(["billing", "tech"]);
  ticket.parks("billing", "Which card?");
  ticket.parks("tech", "Which month?");

  ticket.form(AGENT, "answer", "Which month?").submit({ answer: "November" });
  expect(ticket.atWork()).toEqual(["tech"]);
  ticket.form(AGENT, "answer", "Which card?").submit({ answer: "Visa" });

  expect(ticket.atWork()).toEqual(["billing", "tech"]);
  expect(ticket.view().facts).toMatchObject([
    { specialist: "billing", value: "Visa" },
    { specialist: "tech", value: "November" },
  ]);
});
