// npm run simulate. docs/simulation.md describes it.

import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, open, rm } from "node:fs/promises";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Worker } from "node:worker_threads";
import { bundle } from "./bundle.js";
import { SAFEGUARDS } from "./safeguards.js";

/** A desk shares nothing with the next, so memory stays small and a failure replays in seconds. */
const TICKETS_PER_DESK = 1_000;
const VIOLATIONS_SHOWN = 20;

const { values: options } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    tickets: { type: "string", default: "100000" },
    faults: { type: "string" },
    "only-money": { type: "boolean" },
    threads: { type: "string", default: String(availableParallelism()) },
    without: { type: "string" },
    trace: { type: "string" },
    json: { type: "boolean" },
  },
});

function refuse(problem) {
  console.error(problem);
  process.exit(2);
}

function wholeNumber(name, least) {
  const value = Number(options[name]);
  return Number.isSafeInteger(value) && value >= least
    ? value
    : refuse(`--${name} takes a whole number from ${least}.`);
}

function planDesks() {
  const [seed, tickets] = [wholeNumber("seed", 0), wholeNumber("tickets", 1)];
  const faults = options.faults === undefined ? Math.ceil(tickets / 20) : wholeNumber("faults", 0);
  const desks = Math.ceil(tickets / TICKETS_PER_DESK);
  const shareOf = (total, index) => Math.floor((total + index) / desks);
  return Array.from({ length: desks }, (_, index) => ({
    seed: seed + index,
    tickets: shareOf(tickets, index),
    faults: shareOf(faults, index),
    onlyMoney: options["only-money"] ?? false,
  }));
}

async function runAll(desks, threads) {
  const folder = await mkdtemp(join(tmpdir(), "backline-simulation-"));
  const trace = options.trace ? await open(options.trace, "w") : undefined;
  try {
    const program = await bundle(folder, SAFEGUARDS[options.without]);
    const [waiting, results] = [[...desks.entries()], []];
    async function work() {
      const thread = new Worker(program, {
        workerData: { traceFile: trace?.fd },
        resourceLimits: { maxYoungGenerationSizeMb: 192 },
      });
      for (let next = waiting.shift(); next; next = waiting.shift()) {
        const [index, desk] = next;
        thread.postMessage(desk);
        results[index] = { ...desk, ...(await once(thread, "message"))[0] };
      }
      await thread.terminate();
    }
    await Promise.all(Array.from({ length: trace ? 1 : Math.min(threads, desks.length) }, work));
    return results;
  } finally {
    await trace?.close();
    await rm(folder, { recursive: true });
  }
}

function replayOf({ seed, tickets, faults, onlyMoney }) {
  const flags = [`--seed ${seed} --tickets ${tickets} --faults ${faults}`];
  if (onlyMoney) flags.push("--only-money");
  if (options.without) flags.push(`--without ${options.without}`);
  return flags.join(" ");
}

function summaryOf(results) {
  const counts = {};
  for (const [what, count] of results.flatMap((result) => Object.entries(result.counts)).sort())
    counts[what] = (counts[what] ?? 0) + count;
  const violations = results.flatMap((desk) => desk.violations.map((one) => ({ ...one, replay: replayOf(desk) })));
  const hash = createHash("sha256")
    .update(results.map((result) => result.hash).join())
    .digest("hex")
    .slice(0, 16);
  return { counts, violations, hash };
}

function print({ counts, violations, hash }) {
  for (const [what, count] of Object.entries(counts)) console.log(`${count.toLocaleString("en").padStart(9)}  ${what}`);
  for (const { kind, detail, replay } of violations.slice(0, VIOLATIONS_SHOWN))
    console.log(`${kind}: ${detail} (${replay})`);
  const { user, system } = process.cpuUsage();
  const time = `${Math.round(process.uptime())} s, ${Math.round((user + system) / 1e6)} s of CPU`;
  console.log(`Violations: ${violations.length}. Trace: ${hash}. Time: ${time}.`);
}

if (options.without !== undefined && !Object.hasOwn(SAFEGUARDS, options.without))
  refuse(`--without takes one of: ${Object.keys(SAFEGUARDS).join(", ")}.`);
const summary = summaryOf(await runAll(planDesks(), wholeNumber("threads", 1)));
if (options.json) console.log(JSON.stringify(summary));
else print(summary);
process.exitCode = summary.violations.length > 0 ? 1 : 0;
