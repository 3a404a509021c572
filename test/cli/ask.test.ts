import { expect, test } from "vitest";
import { gate, plans } from "../support/model.ts";
import {
  backline,
  claudePlayedBy,
  DUPLICATE,
  INVOICES,
  jsonLines,
  NOBODYS,
  neverAnswers,
  sampleDesk,
} from "./backline.ts";
import { borrowingDesk, jsonFrom, run } from "./in-process.ts";

const numbered = (count: number) =>
  jsonLines(Array.from({ length: count }, (_, index) => ({ id: `T-${index}`, text: `Case ${index}. ${NOBODYS}` })));

test("a file's tickets come back as JSON in its order, and are there afterwards to list and show", async () => {
  const rows = [{ id: "again", text: DUPLICATE }, { id: "dpa", text: NOBODYS }, { text: `${INVOICES}\u0000 \ud83d` }];
  const desk = await borrowingDesk({ "tickets.jsonl": jsonLines(rows) });

  const [duplicate, nobodys, unnamed, ...more] = await jsonFrom(desk, ["ask", "--file", "tickets.jsonl"], {
    LOG_LEVEL: "debug",
  });

  expect(duplicate).toMatchObject({
    id: "again",
    status: "escalated",
    text: DUPLICATE,
    slack: null,
    specialists: ["billing"],
    articles: expect.arrayContaining(["kb-201"]),
    answer: expect.stringContaining("INV-10426"),
    escalation: { kind: "approval", reason: expect.stringContaining("Refund $49.00") },
    actions: [
      { type: "refund", status: "proposed" },
      { type: "cancel_subscription", status: "proposed" },
    ],
    usage: { calls: expect.any(Number), tokens: expect.any(Number), usd: 0, estimated: true },
  });
  const anyText = expect.any(String);
  expect(duplicate.facts).toContainEqual(
    expect.objectContaining({ key: anyText, value: anyText, specialist: "billing", source: "billing:kb-201" }),
  );
  expect(nobodys).toMatchObject({
    id: "dpa",
    status: "escalated",
    specialists: [],
    answer: null,
    escalation: { kind: "handover", reason: anyText },
  });
  expect(unnamed).toMatchObject({ id: expect.stringMatching(/^BL-\d$/), status: "answered" });
  expect(more).toEqual([]);
  expect(await jsonFrom(desk, ["tickets"])).toEqual([unnamed, nobodys, duplicate]);
});

test("asking again runs afresh, and show finds the newest ticket with that id", async () => {
  const desk = await borrowingDesk({
    "monday.csv": `id,text\nT-1,${NOBODYS}\n`,
    "tuesday.csv": `id,text\nT-1,\u001b]0;retitled\u0007${DUPLICATE}\n`,
  });
  await jsonFrom(desk, ["ask", "--file", "monday.csv"]);

  const asked = await run(desk, ["ask", "--file", "tuesday.csv"]).ended;
  const [shown] = await jsonFrom(desk, ["show", "T-1"]);

  expect(asked.stdout).toMatch(/^T-1: Escalated\n[\s\S]*Draft reply:[\s\S]*Cost: \$0/);
  expect(asked.stdout).not.toContain("\u001b");
  expect(shown).toMatchObject({ id: "T-1", ref: "BL-2", status: "escalated" });
  expect([shown.events[0].type, shown.events.at(-1).type]).toEqual(["TicketOpened", "EscalationOpened"]);
});

test("Ctrl-C cancels the tickets being worked on, even when npx passes it on a second time", async () => {
  const desk = await sampleDesk({ "tickets.jsonl": numbered(2) });
  const { api, variables } = await claudePlayedBy(neverAnswers);
  const asking = backline(desk, ["ask", "--file", "tickets.jsonl", "--json"], { ...variables, LOG_LEVEL: "info" });
  await asking.says("0 of 2 done");
  await expect.poll(() => api.requests).toHaveLength(2);

  asking.child.kill("SIGINT");
  asking.child.stderr.once("data", () => asking.child.kill("SIGINT"));

  expect(await asking.ended).toMatchObject({ code: 130, stdout: "", stderr: expect.stringContaining("Interrupted.") });
  expect(await jsonFrom(desk, ["tickets"])).toMatchObject([{ status: "cancelled" }, { status: "cancelled" }]);
});

test("when the reader goes away, as head does, the rest of the file is not worked on", async () => {
  const desk = await sampleDesk({ "tickets.jsonl": numbered(100) });
  const readerGone = gate();
  const { variables } = await claudePlayedBy(async (request) => {
    const text = JSON.stringify(request.messages);
    if (text.includes("Case 1.")) await readerGone.passed;
    else if (!text.includes("Case 0.")) await neverAnswers();
    return plans({}, "A legal matter.")(request);
  });
  const asking = backline(desk, ["ask", "--file", "tickets.jsonl", "--json"], variables);
  await expect.poll(() => asking.output.stdout).toContain("T-0");

  asking.child.stdout.destroy();
  asking.child.stderr.destroy();
  readerGone.open();

  await expect.poll(() => asking.child.exitCode).toBe(0);
  const statuses = (await jsonFrom(desk, ["tickets"])).map(({ status }) => status);
  expect(new Set(statuses)).toEqual(new Set(["escalated", "cancelled"]));
  expect(statuses.length).toBeLessThan(20);
});
