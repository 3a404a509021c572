import { expect, test } from "vitest";
import { timeline } from "../../src/cli/print/timeline.ts";
import { ACME, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { toolCalls } from "../support/messages-api/replies.ts";
import { accepts, BILLING_TASK, findsDuplicate, inTurn, plans } from "../support/model.ts";
import { calls, everything, rejects, startCrew, toolsOf } from "./crew.ts";

const db = useDatabase();

test("a reviewer sees the work and not how it was done, must name a task under review, and its feedback reaches the rework", async () => {
  const muses = () => {
    const search = toolCalls({ name: "search_kb", input: { query: "my private hunch" } });
    return { ...search, content: [{ type: "text" as const, text: "My private reasoning." }, ...search.content] };
  };
  const reviewer = inTurn(
    rejects("other", "No."),
    calls("read_logs", {}),
    rejects("billing", "That is the wrong charge."),
    accepts,
  );
  const crew = await startCrew(db(), {
    triage: plans({ billing: BILLING_TASK }),
    billing: inTurn(muses, findsDuplicate),
    reviewer,
  });

  const ticket = await crew.ticket(ACME);

  const [request] = crew.asked("reviewer");
  expect(everything(request)).toMatch(
    /charged twice[\s\S]+Duplicate charge[\s\S]+still active after the upgrade[\s\S]+Actions: Refund \$49/,
  );
  expect(JSON.stringify(request)).not.toContain("private");
  expect(toolsOf(request)).toEqual(["submit_review"]);
  expect(everything(crew.asked("reviewer")[2])).toMatch(/feedback for one or more of: billing[\s\S]+denied by policy/);
  expect(everything(crew.asked("billing")[2])).toContain("That is the wrong charge.");
  expect(ticket).toMatchObject({ escalation: { kind: "approval" }, usageByPurpose: { coordination: { calls: 7 } } });
  expect(timeline(ticket, ticket.events)).toMatch(/[\d,]+ on coordination/);
});

test("an article that lists only some actions keeps the others from being proposed", async () => {
  const article =
    "---\nid: kb-201\nactions: [refund, send_flowers]\nplanFamily: [Starter, Growth]\n---\n# Charged twice after an upgrade\n\nIf you were charged twice after upgrading, we refund the duplicate charge.";
  const bot = await startBot(db(), { files: { "kb/billing/kb-201.md": article } });

  expect(await bot.ticket(ACME)).toMatchObject({ actions: [{ type: "refund" }], escalation: { kind: "approval" } });
});
