// Backline beside LangGraph and bare BullMQ. docs/measurements.md has the method.
import { fork } from "node:child_process";
import { once } from "node:events";
import { rm } from "node:fs/promises";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { withCleanup } from "../dist/src/cli/cleanup.js";
import { timeAcknowledgements } from "./acknowledgements.js";
import { longRuns } from "./long.js";
import { startPostgres, startRedis } from "./servers.js";
import { writeDesk } from "./workflow.js";

const ROUNDS = 5;
const PHASES = { busy: { concurrency: 50, seconds: 5 }, alone: { concurrency: 1, seconds: 2 } };
const NAMES = ["backline", "langgraph", "bullmq"];

const { values: flags } = parseArgs({ options: { json: { type: "boolean" }, long: { type: "boolean" } } });
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function forkSide(name, args) {
  // An empty environment, so that no key or tracing setting of this machine's can reach either side.
  const child = fork(new URL(`sides/${name}.js`, import.meta.url), args, {
    env: {},
    execArgv: ["--expose-gc"],
    stdio: ["ignore", 2, 2, "ipc"],
  });
  const ended = once(child, "exit").then(() => Promise.reject(new Error(`The ${name} side stopped.`)));
  const reply = async () => (await Promise.race([once(child, "message"), ended]))[0];
  await reply();
  return { run: (phase) => child.send(phase) && reply(), stop: () => child.kill() };
}

async function compare(sides) {
  for (const side of Object.values(sides)) await side.run(PHASES.busy);
  const rounds = [];
  for (let round = 1; round <= ROUNDS; round++) {
    const results = {};
    for (const name of round % 2 ? NAMES : NAMES.toReversed()) {
      const [{ perSecond }, { p50 }] = [await sides[name].run(PHASES.busy), await sides[name].run(PHASES.alone)];
      results[name] = { perSecond, p50 };
    }
    console.error(
      `Round ${round}: ${NAMES.map((name) => `${name} ${results[name].perSecond.toFixed(0)}/s`).join(", ")}`,
    );
    rounds.push(results);
  }

  const typical = (of) => median(rounds.map(of));
  const ratio = (measure) => typical(({ backline, langgraph }) => backline[measure] / langgraph[measure]);
  const summary = (name) => [
    name,
    { perSecond: typical((one) => one[name].perSecond), p50: typical((one) => one[name].p50) },
  ];
  return { throughputRatio: ratio("perSecond"), p50Ratio: ratio("p50"), ...Object.fromEntries(NAMES.map(summary)) };
}

function describe({ throughputRatio, p50Ratio, acknowledgements: acks, long, ...sides }) {
  return [
    `Node ${process.version}; ${cpus().length} × ${cpus()[0].model}\n`,
    "            tickets/s at 50   median ms at 1",
    ...NAMES.map(
      (name) =>
        `${name.padEnd(12)}${sides[name].perSecond.toFixed(0).padStart(15)}${sides[name].p50.toFixed(1).padStart(17)}`,
    ),
    `\nBackline over LangGraph: ${throughputRatio.toFixed(2)} times the throughput, ${p50Ratio.toFixed(2)} times the latency`,
    `Of ${acks.events} Slack events, half were acknowledged within ${acks.p50.toFixed(0)} ms and 99% within ${acks.p99.toFixed(0)} ms`,
    ...(long
      ? [
          `After each 1,000 tickets, MB resident: ${long.residentMegabytes.join(" ")}; peak ${long.peakMegabytes.toFixed(0)}`,
          `After each 1,000 tickets, MB of heap: ${long.heapMegabytes.join(" ")}`,
          `A ticket with 100,000 stored takes ${long.storedRatio.toFixed(2)} times as long as with 1,000`,
        ]
      : []),
  ].join("\n");
}

const results = await withCleanup(async (defer) => {
  const postgres = await startPostgres();
  defer(postgres.close);
  const redis = await startRedis();
  defer(redis.close);
  const deskDir = await writeDesk();
  defer(() => rm(deskDir, { recursive: true }));
  async function startSide(name, database = name) {
    const side = await forkSide(name, [deskDir, await postgres.create(database), redis.url]);
    defer(side.stop);
    return side;
  }

  const sides = {};
  for (const name of NAMES) sides[name] = await startSide(name);
  const compared = await compare(sides);
  for (const side of Object.values(sides)) side.stop();

  const databaseUrl = await postgres.create("slack");
  const acknowledgements = await timeAcknowledgements({ deskDir, databaseUrl, redisUrl: redis.url, seconds: 30 });
  return { ...compared, acknowledgements, long: flags.long ? await longRuns({ postgres, startSide }) : undefined };
});
console.log(flags.json ? JSON.stringify(results) : describe(results));
