// A desk that is busy: a burst of tickets at Slack's posting rates, and a smaller one with a slow model. Both run the whole
// bot against the local Slack, and mostly wait. `--second 100` makes each of Slack's and the model's seconds last 100 ms.
import { rm } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { AGENT_HEADER, claudeEngine } from "../dist/src/agents/engines/claude.js";
import { assembleBot } from "../dist/src/cli/assemble-bot.js";
import { withCleanup } from "../dist/src/cli/cleanup.js";
import { createLog } from "../dist/src/common/log.js";
import { loadDesk } from "../dist/src/desk/desk.js";
import { startLocalSlack } from "../dist/src/local/slack/local-slack.js";
import { openPostgres } from "../dist/src/store/database.js";
import { TIMINGS } from "../dist/src/work/timings.js";
import { startPostgres, startRedis } from "./servers.js";
import { instantModel, ticketText, writeDesk } from "./workflow.js";

const BURST = { name: "burst", tickets: 300, modelSeconds: 0 };
const SLOW = { name: "slow", tickets: 48, modelSeconds: 20 };
/** Ten posts may go at once, and the rest at one a second. */
const LEAST_SECONDS = BURST.tickets - 10;
const TARGETS = { timesTheLeast: 1.1, slowSeconds: 367 / 2 };

const { values: flags } = parseArgs({
  options: { json: { type: "boolean" }, second: { type: "string", default: "1000" }, concurrency: { type: "string" } },
});
const secondMs = Number(flags.second);

async function startBot({ name, modelSeconds }, { postgres, redis }, defer) {
  const dir = await writeDesk(flags.concurrency ? `{ default: ${flags.concurrency} }` : "{}");
  defer(() => rm(dir, { recursive: true }));
  const [desk, slack, log] = [await loadDesk(dir), await startLocalSlack(), createLog("error")];
  defer(slack.close);
  const { db, close } = await openPostgres(await postgres.create(name), log);
  defer(close);
  // A specialist reports on what triage found, so a ticket waits for triage, a specialist, the composer and their checks.
  const create = (request, { headers }) =>
    setTimeout(modelSeconds * secondMs).then(() => instantModel(headers[AGENT_HEADER], request, []));
  const replaceClaude = () => claudeEngine({ withOptions: () => ({ messages: { create } }) }, desk.team.prices);
  const timings = { ...TIMINGS, rateSecondMs: secondMs };
  await assembleBot(
    { env: { REDIS_URL: redis.url }, desk, engine: "claude", db, log, defer, timings, replaceClaude },
    { botToken: slack.botToken, apiUrl: slack.apiUrl, transport: { appToken: slack.appToken } },
  );
  await slack.connected();
  return slack;
}

/** Posts each ticket as soon as the last is acknowledged, and times the cards from the first. */
async function play({ tickets }, slack) {
  const answeredAt = new Map();
  const postedLooking = new Set();
  const unanswered = new Set();
  const began = performance.now();
  let read = 0;
  slack.onChange(() => {
    for (; read < slack.calls.length; read++) {
      const { ok, args } = slack.calls[read];
      const blocks = JSON.stringify(args.blocks ?? "");
      const number = Number(/BL-(\d+)-card:/.exec(blocks)?.[1]);
      if (!ok || !number || answeredAt.has(number)) continue;
      if (blocks.includes(":mag:")) postedLooking.add(number);
      else if (blocks.includes("follow the steps")) answeredAt.set(number, (performance.now() - began) / secondMs);
      else unanswered.add(number);
    }
  });
  for (let number = 1; number <= tickets; number++) await slack.post({ text: ticketText(number) });
  while (answeredAt.size < tickets && unanswered.size === 0) await setTimeout(100);
  if (unanswered.size > 0) throw new Error(`These tickets were not answered: ${[...unanswered].join(", ")}.`);

  const places = [...answeredAt.keys()].map((number, index) => Math.abs(number - 1 - index));
  return {
    lastSeconds: Math.max(...answeredAt.values()),
    furthestFromPlace: Math.max(...places),
    outOfPlace: places.filter(Boolean).length,
    postedLooking: postedLooking.size,
  };
}

function describe({ burst, slow }) {
  const order = ({ outOfPlace, furthestFromPlace, postedLooking }) =>
    `  ${outOfPlace} were out of order, by at most ${furthestFromPlace} places. ${postedLooking} had a "looking" card first.`;
  return [
    `The last of ${BURST.tickets} answers showed after ${burst.lastSeconds.toFixed(1)} s: ${(burst.lastSeconds / LEAST_SECONDS).toFixed(3)} times the least (target ${TARGETS.timesTheLeast})`,
    order(burst),
    `${SLOW.tickets} tickets with a ${SLOW.modelSeconds}-second model took ${slow.lastSeconds.toFixed(1)} s (target ${TARGETS.slowSeconds})`,
    order(slow),
  ].join("\n");
}

const results = await withCleanup(async (defer) => {
  const postgres = await startPostgres();
  defer(postgres.close);
  const redis = await startRedis();
  defer(redis.close);
  // Each has its own database, and so its own queues and rates.
  const servers = { postgres, redis };
  const [first, second] = [await startBot(BURST, servers, defer), await startBot(SLOW, servers, defer)];
  const [burst, slow] = await Promise.all([play(BURST, first), play(SLOW, second)]);
  return { burst, slow };
});
console.log(flags.json ? JSON.stringify(results) : describe(results));
const { burst, slow } = results;
if (burst.lastSeconds > LEAST_SECONDS * TARGETS.timesTheLeast || slow.lastSeconds > TARGETS.slowSeconds)
  process.exitCode = 1;
