import { describe, expect, test } from "vitest";
import { decide } from "../../../src/ticket/decide.ts";
import { replay } from "../../../src/ticket/evolve.ts";
import { findsFilter, handedOver, triaged } from "../cases.ts";
import { AGENT, LEAD, posted } from "../posted.ts";
import { planned } from "../story.ts";

test("a handover shows the ticket and the reason, needs a resolution, and takes the first", () => {
  const ticket = handedOver();
  const [agent, lead] = [ticket.form(AGENT, "resolve"), ticket.form(LEAD, "resolve")];
  expect(agent.text).toMatch(/No article[\s\S]+data processing addendum/);

  expect(agent.submit({ resolution: "  " })).toBe("Write how it was resolved.");
  agent.submit({ resolution: "Sent to legal <!channel>" });
  expect(lead.submit({ resolution: "Mine" })).toBe("too late");

  expect(ticket.view()).toMatchObject({ status: "resolved", resolution: { by: AGENT } });
  expect(ticket.copies()[0]).toContain("Resolved by @U0AGENT");
  for (const copy of [ticket.card(), ...ticket.copies()]) {
    expect(copy).toContain("Sent to legal <!channel>");
    expect(copy).not.toContain("Resolve ticket");
  }
  expect(ticket.pinged()).not.toContain("channel");
});

test("only an approver can save a resolution as an article", () => {
  const ticket = handedOver();
  const form = ticket.form(AGENT, "resolve");

  expect(ticket.form(LEAD, "resolve").text).toContain("article for");
  expect(form.text).not.toContain("article for");
  expect(form.submit({ resolution: "Signed", specialist: "1", title: "Signing" })).toContain("Only an approver");
  expect(ticket.journal.map(({ type }) => type)).not.toContain("ArticleSaved");
});

test("a handover can be sent to a specialist with a hint", () => {
  const ticket = triaged([], { text: "The file has nothing in it" });

  ticket.form(AGENT, "redirect").submit({ specialist: "1", hint: "They mean an empty order export" });
  expect(ticket.state().runs.at(-1)?.task.prompt).toMatch(
    /nothing in it\n\nA colleague's hint: They mean an empty order export/,
  );
  ticket.finish("tech", findsFilter);

  expect(ticket.view()).toMatchObject({ status: "answered", articles: ["kb-101"] });
  expect(ticket.card()).toContain("@U0AGENT sent it to tech");
});

describe("after a reply", () => {
  function withUnownedPart() {
    const ticket = posted();
    ticket.triage(["tech"], { unowned: "The contract" });
    ticket.finish("tech", findsFilter);
    ticket.reply("Has anyone heard from legal?");
    return ticket;
  }

  test("a handover that still holds is not opened again, so nobody is called twice", () => {
    const ticket = withUnownedPart();

    ticket.triage([], { unowned: "The contract" });

    expect(ticket.view().escalations).toMatchObject([{ cause: "unowned", status: "open" }]);
    expect(ticket.copies()).toHaveLength(1);
  });

  test("a handover with the same cause and other data takes the place of the first", () => {
    const ticket = withUnownedPart();

    ticket.triage([], { unowned: "The audit" });

    expect(ticket.view().escalations).toMatchObject([
      { cause: "unowned", status: "withdrawn" },
      { cause: "unowned", status: "open", reason: expect.stringContaining("The audit") },
    ]);
    expect(ticket.copies()).toEqual([expect.stringMatching(/^Withdrawn/), expect.stringContaining("The audit")]);
  });

  test("a handover that no longer holds is withdrawn", () => {
    const ticket = withUnownedPart();

    ticket.triage([]);

    expect(ticket.view()).toMatchObject({ status: "answered", escalations: [{ status: "withdrawn" }] });
  });

  test("a handover that an earlier release worded otherwise is still the same one", () => {
    const ticket = handedOver();
    ticket.reply("Has anyone heard from legal?");
    const owner = ticket.start("triage");
    const reworded = ticket.journal.map((event) =>
      event.type === "EscalationOpened" ? { ...event, reason: "Other words." } : event,
    );

    const events = decide(
      replay(reworded),
      { type: "FinishRun", ...owner, outcome: planned() },
      new Date(ticket.state().openedAt),
    );

    expect(events.map(({ type }) => type)).toEqual(["RunFinished"]);
  });
});
