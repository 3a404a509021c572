import { appendFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { chargeFor } from "../../src/agents/engines/prices.ts";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";
import { LIST_PRICES } from "../../src/ticket/budget/index.ts";
import { hoursPass } from "../support/clock.ts";
import { agentOf, cast, declines, findsDuplicate, plans } from "../support/model.ts";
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
  expect(slack.messages("C0REPORTS").map(renderMessage)).toEqual([
    expect.stringContaining(report.summary),
    expect.stringContaining("in detail"),
  ]);
});

test("with Claude, eval never spends past its cap, and compares only the rows that every mode finished", async () => {
  const { api, variables } = await claudePlayedBy(async (request) => ({
    ...(await (agentOf(request) === "triage" ? plans({}) : declines)(request)),
    usage: { output_tokens: 2_000 },
  }));
  const desk = await borrowingDesk({ "old.jsonl": jsonLines(Array(20).fill({ text: NOBODYS })) });

  const [result] = await jsonFrom(desk, ["eval", "old.jsonl", "--max-usd", "0.70"], variables);

  const microUsd = api.usages.map((usage) => chargeFor(LIST_PRICES, usage, usage).microUsd);
  expect(microUsd.reduce((a, b) => a + b)).toBeLessThanOrEqual(700_000);
  expect(result.stoppedAtCap).toBe(true);
  expect(result.rows).toBeGreaterThan(1);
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

test("eval records a run, and replays it with no key on a later day, saying when a request has changed", async () => {
  const { api, variables } = await claudePlayedBy(
    cast({ triage: plans({ billing: DUPLICATE }), billing: findsDuplicate }),
  );
  const desk = await borrowingDesk({
    "gold.jsonl": jsonLines([{ id: "twice", text: DUPLICATE, actions: ["refund"] }]),
  });
  const evaluate = (...args: string[]) => ["eval", "gold.jsonl", "--modes", "team", ...args];
  const [recorded] = await jsonFrom(desk, evaluate("--record", "calls.jsonl"), variables);
  const calls = api.requests.length;
  hoursPass(72);

  const same = await run(desk, evaluate("--replay", "calls.jsonl", "--json")).ended;
  await appendFile(`${desk}/kb/billing/kb-201.md`, "\nAsk us if in doubt.");
  const reworded = await run(desk, evaluate("--replay", "calls.jsonl")).ended;

  expect(recorded.modes).toMatchObject([{ mode: "team", success: { share: 1 } }]);
  expect(JSON.parse(same.stdout).modes).toMatchObject([{ success: { share: 1 }, usd: recorded.modes[0].usd }]);
  expect(same.stderr).not.toContain("differed");
  expect(reworded.stderr).toContain("differed from the recording, such as twice / team / billing");
  expect(api.requests).toHaveLength(calls);
  expect((await run(desk, evaluate("--record", "calls.jsonl"), variables).ended).stderr).toContain("it exists");
  expect((await run(desk, evaluate("--replay", "gold.jsonl")).ended).stderr).toContain("eval --record");
});

test("eval can run one agent on the small model beside one on the specialists'", async () => {
  const { api, variables } = await claudePlayedBy(cast({ generalist: findsDuplicate }));
  const desk = await borrowingDesk({ "gold.jsonl": jsonLines([{ text: DUPLICATE, actions: ["refund"] }]) });

  const [{ modes }] = await jsonFrom(desk, ["eval", "gold.jsonl", "--modes", "single, single_small"], variables);

  const models = api.requests.flatMap((request) => (agentOf(request) === "generalist" ? request.model : []));
  expect(models.sort()).toEqual(["claude-haiku-5-5", "claude-sonnet-5-6"]);
  expect(modes[1].usdPerSuccessTimesSingle.value).toBeLessThan(0.7);
});
