import { expect, test } from "vitest";
import { findsCharge, findsDuplicate, findsFilter, outOfCalls, triaged } from "../cases.ts";
import { AGENT, LEAD } from "../posted.ts";

function stopped() {
  const ticket = triaged(["tech"], { limits: { calls: 2 } });
  ticket.finish("tech", outOfCalls);
  return ticket;
}

test("a spent budget is shown, and a grant within reason resumes the run that it stopped", () => {
  const ticket = stopped();
  for (const copy of [ticket.card(), ticket.copies()[0]])
    expect(copy).toMatch(/used the 2 model calls.+Spent so far: \$0/);
  const form = ticket.form(AGENT, "grant");

  for (const amount of ["0", "1000"]) expect(form.submit({ amount })).toBe("Give a whole number above zero, up to 20.");
  form.submit({ amount: "2" });

  expect(ticket.state()).toMatchObject({ limits: { calls: 4 }, runs: [{}, { agent: "tech", status: "queued" }] });
});

test("a ticket that has spent its budget can be taken over instead", () => {
  const ticket = stopped();

  ticket.form(LEAD, "take_over").submit();

  expect(ticket.view()).toMatchObject({ status: "resolved", resolution: { by: LEAD, text: null } });
  expect(ticket.atWork()).toEqual([]);
  expect(ticket.copies()[0]).toContain("@U0LEAD took the ticket over");
});

test("a plan that was refused for its size runs once more is granted", () => {
  const ticket = triaged(["billing", "tech"], { limits: { delegations: 1 } });
  expect(ticket.open()).toMatchObject([{ kind: "budget", cause: "delegations" }]);
  const form = ticket.form(AGENT, "grant");
  expect(form.text).toContain("More specialist tasks\n[ 2 ]");

  form.submit({ amount: "2" });
  ticket.finish("billing", findsDuplicate);
  ticket.finish("tech", findsFilter);

  expect(ticket.view().articles).toEqual(["kb-201", "kb-101"]);
});

test("a grant lets through every delegation that was refused", () => {
  const ticket = triaged(["billing"], { limits: { delegations: 1 } });
  ticket.delegates("billing", "tech");
  ticket.delegates("billing", "tech");
  ticket.finish("billing", findsCharge);

  ticket.decide(AGENT, { type: "grant", amount: 2 });

  expect(Object.values(ticket.statuses())).toEqual(["done", "working", "working"]);
});
