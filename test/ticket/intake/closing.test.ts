import { expect, test } from "vitest";
import { awaitingApproval, findsDuplicate, triaged } from "../cases.ts";
import { LEAD, type Posted } from "../posted.ts";

test("taking over withdraws the approval that was waiting", () => {
  const ticket = awaitingApproval();

  ticket.reply("Thanks, I’ll take it from here.", "take_over", { user: LEAD });

  expect(ticket.view()).toMatchObject({
    resolution: { by: LEAD },
    actions: [{ status: "withdrawn" }, { status: "withdrawn" }],
  });
  expect(ticket.thread().join("\n")).not.toContain("[ Approve");
});

test.for<[string, string, (ticket: Posted) => unknown]>([
  ["resolved", "Taken over", ({ reply }) => reply("I'll take it", "take_over")],
  ["cancelled", "The post was deleted", ({ deletePost }) => deletePost()],
])("once a ticket is %s, a late report and a later reply come to nothing", ([status, says, close]) => {
  const ticket = triaged(["billing"]);
  const owner = ticket.start("billing");

  close(ticket);
  ticket.when({ type: "FinishRun", ...owner, outcome: findsDuplicate });
  ticket.reply("Their export is empty too");

  expect(ticket.view()).toMatchObject({ status, facts: [] });
  expect([ticket.atWork(), ticket.thread()]).toEqual([[], [expect.stringContaining(says)]]);
});

test("a deleted post's words go from every copy in the escalations channel", () => {
  const ticket = awaitingApproval();
  ticket.edit("They were charged twice, and have written again.");
  ticket.triage([]);
  expect(ticket.copies()).toEqual(Array(2).fill(expect.stringContaining("charged twice")));

  ticket.deletePost();

  expect(ticket.copies()).toEqual(Array(2).fill(expect.not.stringContaining("charged twice")));
});
