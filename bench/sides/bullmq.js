// The ceiling: a ticket's three jobs, with no database and no work in them.
import { Queue, Worker } from "bullmq";
import { Redis } from "ioredis";
import { TASKS } from "../workflow.js";
import { serve } from "./side.js";

const connection = new Redis(process.argv[4], { maxRetriesPerRequest: null });
const options = { connection, prefix: "bare", concurrency: 50, defaultJobOptions: { removeOnComplete: true } };
const AGENTS = Object.keys(TASKS);
const queues = Object.fromEntries(["triage", ...AGENTS].map((name) => [name, new Queue(name, options)]));
const waiting = new Map();

new Worker(
  "triage",
  async ({ data }) => void (await Promise.all(AGENTS.map((agent) => queues[agent].add("run", data)))),
  options,
);
for (const agent of AGENTS) new Worker(agent, async ({ data }) => waiting.get(data.number).pop()(), options);

serve(async (number) => {
  const pending = [];
  waiting.set(number, pending);
  const reports = AGENTS.map(() => new Promise((resolve) => pending.push(resolve)));
  await Promise.all([queues.triage.add("run", { number }), ...reports]);
  waiting.delete(number);
});
