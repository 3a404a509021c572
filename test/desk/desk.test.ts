import { expect, test } from "vitest";
import { loadDesk } from "../../src/desk/desk.ts";
import { scratchFolder } from "../support/scratch.ts";

const ARTICLES = { "kb/billing/a.md": "Text", "kb/tech/b.md": "Text" };
const deskWith = async (files: Record<string, string>) => loadDesk(await scratchFolder({ ...ARTICLES, ...files }));

test("two folders of articles are a desk, with no sample records and only the tools that can work", async () => {
  const { team, sampleRecords, warnings } = await deskWith({});

  expect(team.specialists.map(({ name, tools }) => [name, tools.map((tool) => tool.name)])).toEqual([
    ["billing", ["search_kb", "read_article"]],
    ["tech", ["search_kb", "read_article"]],
  ]);
  expect([team.connectors, sampleRecords, warnings]).toEqual([{}, false, []]);
});

test("a heading with nothing under it means the defaults", async () => {
  const { settings } = await deskWith({ "backline.yaml": "slack:\n  # channels: []\nlimits:\napprovers:\n" });

  expect(settings.limits).toMatchObject({ delegations: 4, noProgress: 2, calls: 30, ticketUsd: 1, dayUsd: 50 });
});

test("a folder that no specialist reads is pointed out", async () => {
  expect((await deskWith({ "kb/legal/c.md": "Text" })).warnings).toEqual([
    expect.stringContaining("specialists/legal.md"),
  ]);
});

test.for([
  [{ "backline.yaml": "limits: { ticketUSD: 2 }" }, /backline\.yaml: limits: .+ticketUSD/],
  [{ "backline.yaml": "limits: { calls: -1 }" }, /limits\.calls/],
  [{ "backline.yaml": "slack: { channels: ['#support'] }" }, /channel id such as/],
  [{ "backline.yaml": "approvers: [{ users: [U0LEAD], upTo: }]" }, /approvers\.0\.upTo: expected amounts by currency/],
  [{ "backline.yaml": "approvers: [{ users: ['@lee'] }]" }, /member id such as/],
  [{ "backline.yaml": "deadlines: { expireMinutes: 30 }" }, /deadlines: remindMinutes .+ must be less/],
  [{ "backline.yaml": "slack: [" }, /backline\.yaml is not valid YAML/],
  [{ "backline.yaml": "connectors: { billing: { file: gone.json } }" }, /gone\.json: there is no such file/],
  [{ "backline.yaml": "connectors: { logs: { file: l } }", l: '\n{"time": "soon"}' }, /line 2: time: expected a time/],
  [{ "specialists/tech.md": "---\nscope: X\ntools: [shell]\n---" }, /unknown tool, "shell"\. Choose from: search_kb/],
  [{ "specialists/tech.md": "No front matter" }, /tech\.md: scope/],
  [{ "specialists/legal.md": "---\nscope: X\n---" }, /kb.legal\. Create that folder/],
  [{ "specialists/triage.md": "---\nscope: X\n---" }, /Rename/],
] as const)("%j is refused with the cause", async ([files, message]) => {
  await expect(deskWith(files)).rejects.toThrow(message);
});
