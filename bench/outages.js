// Posts each file's tickets to the real bot, with no key, and counts who joined an incident. See docs/measurements.md.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { withCleanup } from "../dist/src/cli/cleanup.js";
import { THIS_PROCESS } from "../dist/src/cli/host.js";
import { startTrial } from "../dist/src/cli/trial.js";
import { owedIncidents } from "../dist/src/store/incidents.js";
import { listTickets } from "../dist/src/store/views.js";
import { whenIndexed } from "../dist/src/work/ask.js";

const OWN = join(import.meta.dirname, "../training/outages");
const { values, positionals } = parseArgs({
  options: { seconds: { type: "string", default: "60" } },
  allowPositionals: true,
});
const files = positionals.length > 0 ? positionals : readdirSync(OWN).map((name) => join(OWN, name));

const host = { ...THIS_PROCESS, note() {} };

async function play(rows, defer) {
  const { slack, services } = await startTrial({}, host, defer);
  await whenIndexed(services, new AbortController().signal);
  for (const { text } of rows) await Promise.all([slack.post({ text }), sleep((values.seconds * 1_000) / rows.length)]);

  const tickets = async () =>
    (await listTickets(services.db, null)).views.toSorted((a, b) => a.id.slice(3) - b.id.slice(3));
  while ((await tickets()).some(({ status }) => status === "working") || (await owedIncidents(services.db)).length > 0)
    await sleep(200);

  const joined = (await tickets()).map(({ incident }) => incident);
  const groups = [...new Set(joined.filter(Boolean))].map((id) => rows.filter((_, index) => joined[index] === id));
  const [largest = []] = groups.sort((a, b) => b.length - a.length);
  const outage = rows.filter(({ incident }) => incident).length;
  const calls = slack.messages("C0ESCALATE").filter(({ text }) => text.startsWith("INC-")).length;
  const right = largest.filter(({ incident }) => incident).length;
  return `${right} of ${outage} joined, ${largest.length - right} of ${rows.length - outage} others; incidents ${groups.length}, calls ${calls}`;
}

for (const file of files) {
  const rows = readFileSync(file, "utf8").trim().split("\n").map(JSON.parse);
  console.log(`${basename(file)}: ${await withCleanup((defer) => play(rows, defer))}`);
}
