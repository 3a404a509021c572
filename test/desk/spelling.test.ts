import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { checkPlan, readPlanFile } from "../../src/cli/files/plan-file.ts";
import { checked } from "../../src/common/parse.ts";
import { loadDesk } from "../../src/desk/desk.ts";
import { loadSettings } from "../../src/desk/settings.ts";
import { scratchFolder } from "../support/scratch.ts";

async function refusalOf(file: string, content: string): Promise<string> {
  const dir = await scratchFolder({ "kb/billing/a.md": "Text", "kb/tech/b.md": "Text", [file]: content });
  const path = join(dir, file);
  const message = await loadDesk(dir)
    .then(async (desk) => file === "plan.yaml" && checkPlan(await readPlanFile(path), path, desk))
    .then(String, (error) => error.message);
  expect(message).toContain(path);
  return message;
}

test.for([
  ["aprovers: []", 'unknown key "aprovers". Did you mean "approvers"?'],
  ["limits: { ticket_usd: 2 }", 'limits: unknown key "ticket_usd". Did you mean "ticketUsd"?'],
  ["models: { triage: { efort: low } }", 'models.triage: unknown key "efort". Did you mean "effort"?'],
  ["approvers: [{ users: [U1], upto: { usd: 5 } }]", 'approvers.0: unknown key "upto". Did you mean "upTo"?'],
  ["approvers: [{ users: [U1], upTo: { uds: 5 } }]", 'upTo: unknown currency "uds". Did you mean "usd"?'],
  ["deadlines: { remindMinute: 5 }", 'Did you mean "remindMinutes"?'],
  ["prices: { m: { inptu: 1 } }", 'prices.m: unknown key "inptu". Did you mean "input"?'],
  ["connectors: { status: { statuspge: 'https://a.example' } }", 'status: unknown key "statuspge". Did you mean'],
  ["connectors: { logs: { loki: 'https://a.example', selecter: x } }", 'Did you mean "selector"?'],
  ["connectors: { logs: { loki: 'https://a.example', customerLabel: x } }", 'logs: expected "sample"'],
  ["connectors: { billing: strpie }", 'connectors.billing: unknown choice "strpie". Did you mean "stripe"?'],
  ["connectors: { mcp: { a: { command: x, tools: { t: { readonly: true } } } } }", 'Did you mean "readOnly"?'],
  ["mode: Fanout", 'mode: unknown choice "Fanout". Did you mean "fanout"?'],
  ["mode: ｔｅａｍ", 'Did you mean "team"?'],
  ["mode: hunter2", "mode: expected one of: team, single, fanout"],
  ["report: { day: firday }", 'report.day: unknown choice "firday". Did you mean "friday"?'],
  ["concurrency: { biling: 2 }", 'concurrency: unknown key "biling". Did you mean "billing"?'],
  [
    "concurrency: { legal: 2 }",
    "Choose from: default, remedies, posts, shadows, helpdesk, incidents, billing, tech, triage",
  ],
  ["slack: { workspace: acme }", 'unknown key "workspace". Choose from: channels'],
  ['limits: { calls: "20" }', "limits.calls: expected a number, with no quotes"],
  ["limits:\n  calls:", "limits.calls: it has no value"],
  ["limits:\n  calls:20", "each colon has a space after it"],
  ["```yaml\nmode: team\n```", "inside a code fence"],
  ["skipTriage: no", "skipTriage: expected true or false"],
] as const)("the setting %j is refused with the way to write it", async ([settings, advice]) => {
  expect(await refusalOf("backline.yaml", settings)).toContain(advice);
});

test.for([
  ["tech", "scpoe: X", 'unknown key "scpoe". Did you mean "scope"?'],
  ["tech", "scope: X\ntools: [read_log]", 'unknown tool, "read_log". Did you mean "read_logs"?'],
  ["tech", "scope: X\ncapabilities: [delegat]", 'capabilities.0: unknown choice "delegat". Did you mean "delegate"?'],
  ["reviewer", "turn: 2", 'unknown key "turn". Did you mean "turns"?'],
] as const)("front matter for %s with %j is refused with the nearest spelling", async ([name, fields, advice]) => {
  expect(await refusalOf(`specialists/${name}.md`, `---\n${fields}\n---\n`)).toContain(advice);
});

test.for([
  ["tasks: [{ agent: tech, prompt: X, dependsOn: a }]", 'tasks.0: unknown key "dependsOn". Did you mean "depends_on"?'],
  ["mode: waev\ntasks: [{ agent: tech, prompt: X }]", 'mode: unknown choice "waev". Did you mean "wave"?'],
  ["tasks: [{ agent: biling, prompt: X }]", 'tasks.0.agent: there is no "biling". Did you mean "billing"?'],
  ["tasks: [{ agent: tech, prompt: X }, { review_of: tehc }]", 'review_of: there is no "tehc". Did you mean "tech"?'],
] as const)("the plan %j is refused with the nearest spelling", async ([plan, advice]) => {
  expect(await refusalOf("plan.yaml", plan)).toContain(advice);
});

test("settings saved as backline.yml are not passed over", async () => {
  expect(await refusalOf("backline.yml", "mode: single")).toMatch(/Rename .* to backline\.yaml/);
});

test("spellings come from whatever schema is given", () => {
  const Servers = z.record(
    z.string(),
    z.union([z.strictObject({ command: z.string() }), z.strictObject({ url: z.url() })]),
  );

  expect(() => checked(Servers, { sentry: { comand: "x" } }, "f")).toThrow(
    'f: sentry: unknown key "comand". Did you mean "command"?',
  );
});

test.for([
  ["old Mac line ends", "# Ours\rlimits:\r  calls: 7\r"],
  ["a web page's no-break spaces", "limits:\n\u00a0\u00a0calls:\u00a07\n"],
] as const)("settings with %s are read as they look", async ([, settings]) => {
  expect((await loadSettings(await scratchFolder({ "backline.yaml": settings }))).limits.calls).toBe(7);
});
