import { appendFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { agentOf, declines, plans } from "../support/model.ts";
import { claudePlayedBy, DUPLICATE, INVOICES, jsonLines, localSlack, NOBODYS, socketMode } from "./backline.ts";
import { borrowingDesk, jsonFrom, run } from "./in-process.ts";

test("eval scores every mode, lists the failures and acts on nothing, and its tickets stay out of the report", async () => {
  const rows = [
    { id: "refund", text: DUPLICATE, specialists: ["billing"], articles: ["kb-201"], actions: ["refund"] },
    { id: "mislabelled", text: INVOICES, articles: ["kb-105"] },
    { id: "legal", text: NOBODYS, specialists: [] },
    { id: "unlabelled", text: INVOICES },
  ];
  const [desk, slack] = [await borrowingDesk({ "gold.jsonl": jsonLines(rows) }), await localSlack()];

  const { stdout } = await run(desk, ["eval", "gold.jsonl"]).ended;

  expect(stdout).toMatch(/team +single +fanout\nSuccess( +0\.67 \(2\/3\)){3}\n/);
  expect(stdout).toMatch(/right specialists +1\.00 \(1\/1\) +- +0\.00/);
  expect(stdout).toMatch(/times single's +\d\.\d\d +1\.00 /);
  expect(stdout).toMatch(/Failures of single:\n {2}mislabelled \(BL-\d+\): it did not cite kb-105\n/);
  expect((await run(desk, ["audit"]).ended).stdout).not.toContain("succeeded");

  expect((await run(desk, ["report", "--post"], socketMode(slack)).ended).stderr).toContain("Set slack.reports");
});

test("report --post posts what it prints", async () => {
  const [desk, slack] = [await borrowingDesk(), await localSlack()];
  await appendFile(`${desk}/backline.yaml`, "slack: { reports: C0REPORTS }\n");

  const [report] = await jsonFrom(desk, ["report", "--post"], socketMode(slack));

  expect(report).toMatchObject({ tickets: 0, soFar: true, verdict: "too_few" });
  expect(slack.messages("C0REPORTS").map(renderMessage)).toEqual([expect.stringContaining(report.summary)]);
});

test("with Claude, eval never spends past its cap, and compares only the rows that every mode finished", async () => {
  const { api, variables } = await claudePlayedBy(async (request) => ({
    ...(await (agentOf(request) === "triage" ? plans({}) : declines)(request)),
    usage: { output_tokens: 2_000 },
  }));
  const desk = await borrowingDesk({ "old.jsonl": jsonLines(Array(10).fill({ text: NOBODYS })) });

  const [result] = await jsonFrom(desk, ["eval", "old.jsonl", "--max-usd", "0.30"], variables);

  const microUsd = api.usages.map(
    (u) => (u.input_tokens + (u.cache_creation_input_tokens ?? 0)) * 2 + u.output_tokens * 10,
  );
  expect(microUsd.reduce((a, b) => a + b)).toBeLessThanOrEqual(300_000);
  // A row costs $0.08, and the third fits only if its two specialists happen not to reserve at the same moment.
  expect(result).toMatchObject({ stoppedAtCap: true, rows: expect.toBeOneOf([2, 3]) });
  expect(result.modes).toMatchObject(
    Array(3).fill({ tickets: result.rows, success: { share: null }, estimated: false }),
  );
});

test("eval stops with the cause when the model cannot be reached, and scores no outage as an escalation", async () => {
  const { variables } = await claudePlayedBy(declines);
  const desk = await borrowingDesk({ "gold.jsonl": jsonLines([{ text: NOBODYS, escalate: true }]) });

  const ended = await run(desk, ["eval", "gold.jsonl"], { ...variables, ANTHROPIC_API_KEY: "wrong" }).ended;

  expect(ended).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(/No row could be scored.+key/i) });
});
