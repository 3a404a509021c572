// Times the real loader, index and retrieval on a generated help centre. Each start is a process of its own, so that its
// peak memory is not the generator's. The first computes whatever vectors the cache lacks, and the second is a restart.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { writeHelpCentre } from "./search-corpus.js";

const ARTICLES = 6_000;
const TICKETS = 200;
const TARGETS = { readySeconds: 10, medianMs: 300, peakMegabytes: 1_000 };

async function timed(work) {
  const start = performance.now();
  const result = await work();
  return { result, ms: performance.now() - start };
}

/** Loads the desk as a worker does, with all of a worker's code. */
async function start(dir) {
  await import("../dist/src/cli/assemble-bot.js");
  const { readEnvironment } = await import("../dist/src/cli/environment.js");
  const { searchAccess } = await import("../dist/src/cli/search-access.js");
  const { keepHeapSmall } = await import("../dist/src/cli/memory.js");
  const { loadDesk } = await import("../dist/src/desk/desk.js");
  keepHeapSmall();
  const { team, warnings } = await loadDesk(
    dir,
    {},
    searchAccess(await readEnvironment(dir), () => {}),
  );
  if (team.library.articles.length !== ARTICLES) throw new Error(`Some articles did not load. ${warnings[0]}`);

  const { result: failure, ms } = await timed(() => team.meaning.whenIndexed(team.library));
  if (failure) throw new Error(failure);
  return { team, indexingSeconds: ms / 1_000 };
}

async function firstStart(dir) {
  const { team, indexingSeconds } = await start(dir);
  const passages = team.library.articles.flatMap((article) => article.passages).length;
  const rate = (passages / indexingSeconds).toFixed(0);
  console.log(
    `First index      ${passages} passages in ${indexingSeconds.toFixed(0)} s, ${rate} a second (cached ones count)`,
  );
  team.meaning.close();
  return true;
}

/** The model's process holds its memory, so what it has now is near its peak. */
function modelMegabytes() {
  const processes = execFileSync("ps", ["-A", "-o", "ppid=,rss="], { encoding: "utf8" }).trim().split("\n");
  const children = processes
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter(([parent]) => parent === process.pid);
  return Math.max(...children.map(([, kilobytes]) => kilobytes)) / 1_024;
}

/** All that triage does with no language model: finding the questions, searching, judging, routing and the intent. */
async function retrieve(text, team) {
  const { searcherFor } = await import("../dist/src/agents/retrieval.js");
  const { triageByCode } = await import("../dist/src/agents/routing/by-code.js");
  const ticket = {
    text,
    source: { kind: "slack", channel: "C0SUPPORT", ts: "1.0" },
    mode: "team",
    triaged: null,
    confirmedBy: null,
    followUps: [],
    attachments: [],
    runs: [],
    escalations: [],
  };
  const searcher = await searcherFor(team);
  if (searcher.by !== "meaning") throw new Error("A ticket was searched by words alone.");
  await triageByCode(
    { post: text, replies: [], unread: [], automatic: false },
    { ticket, team, searcher, hasAccount: false },
  );
}

async function restart(dir) {
  const { team } = await start(dir);
  // Since the process began, so Node's start and the imports count.
  const readySeconds = performance.now() / 1_000;

  const times = [];
  for (const text of JSON.parse(await readFile(join(dir, "tickets.json"), "utf8")))
    times.push((await timed(() => retrieve(text, team))).ms);
  times.sort((a, b) => a - b);

  await writeFile(
    join(dir, "kb", "tech", "new.md"),
    `# A new article\n\nWritten at ${Date.now()}, while the bot runs.`,
  );
  // Folders are looked at no more than once a second.
  await setTimeout(1_100);
  const reload = await timed(async () => {
    const { library } = await team.reloadLibrary();
    await team.meaning.whenIndexed(library);
    return library;
  });
  if (reload.result.articles.length !== ARTICLES + 1) throw new Error("The new article was not picked up.");

  const [own, model] = [process.resourceUsage().maxRSS / 1_024, modelMegabytes()];
  team.meaning.close();
  const figures = { readySeconds, medianMs: times[times.length >> 1], peakMegabytes: own + model };
  const show = (name, unit) => `${figures[name].toFixed(1)} ${unit} (target: under ${TARGETS[name]})`;
  console.log(`Restart          ${show("readySeconds", "s")}`);
  console.log(`Median ticket    ${show("medianMs", "ms")}, of ${times.length}; slowest ${times.at(-1).toFixed(0)} ms`);
  console.log(`Peak memory      ${show("peakMegabytes", "MB")}, of which the model's process has ${model.toFixed(0)}`);
  console.log(`One file added   ${(reload.ms / 1_000).toFixed(1)} s`);
  return Object.keys(TARGETS).every((name) => figures[name] < TARGETS[name]);
}

const STEPS = { firstStart, restart };

async function generateAndMeasure() {
  const dir = await mkdtemp(join(tmpdir(), "backline-bench-"));
  try {
    const { bytes, tickets } = await writeHelpCentre(join(dir, "kb"), ARTICLES, TICKETS);
    await writeFile(join(dir, "tickets.json"), JSON.stringify(tickets));
    console.log(
      `${ARTICLES} articles, ${(bytes / 1e6).toFixed(1)} MB; Node ${process.version}; ${cpus().length} × ${cpus()[0]?.model}`,
    );
    return Object.keys(STEPS).every(
      (step) => spawnSync(process.execPath, [import.meta.filename, step, dir], { stdio: "inherit" }).status === 0,
    );
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

const [step, dir] = process.argv.slice(2);
process.exitCode = (await (step ? STEPS[step](dir) : generateAndMeasure())) ? 0 : 1;
