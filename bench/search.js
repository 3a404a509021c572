// Times the real loader and index on a generated help centre. The measuring is done in a process of its own, so that
// its peak memory is not the generator's.
import { spawnSync } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { writeHelpCentre } from "./search-corpus.js";

const ARTICLES = 6_000;
const QUERIES = 500;
const TARGETS = { readySeconds: 10, peakMegabytes: 500, searchMs: 50 };

async function timed(work) {
  const start = performance.now();
  const result = await work();
  return { result, ms: performance.now() - start };
}

async function measure(dir) {
  const { loadDesk } = await import("../dist/src/desk/desk.js");
  const { team, warnings } = await loadDesk(dir);
  // Since the process began, so Node's start and the imports count.
  const readySeconds = performance.now() / 1_000;
  if (team.library.articles.length !== ARTICLES) throw new Error(`Some articles did not load. ${warnings[0]}`);

  const times = [];
  for (const query of JSON.parse(await readFile(join(dir, "queries.json"), "utf8"))) {
    const { result, ms } = await timed(() => team.library.search(query));
    if (result.length === 0) throw new Error("A search found nothing.");
    times.push(ms);
  }
  times.sort((a, b) => a - b);

  await writeFile(join(dir, "kb", "tech", "new.md"), "# A new article\n\nWritten while the bot runs.");
  // Folders are looked at no more than once a second.
  await setTimeout(1_100);
  const reload = await timed(team.reloadLibrary);
  if (reload.result.library.articles.length !== ARTICLES + 1) throw new Error("The new article was not picked up.");

  const figures = { readySeconds, peakMegabytes: process.resourceUsage().maxRSS / 1_024, searchMs: times.at(-1) };
  const show = (name, unit) => `${figures[name].toFixed(1)} ${unit} (target: under ${TARGETS[name]})`;
  console.log(`Index ready      ${show("readySeconds", "s")}`);
  console.log(`Peak memory      ${show("peakMegabytes", "MB")}`);
  console.log(`Slowest search   ${show("searchMs", "ms")}`);
  console.log(`Median search    ${times[times.length >> 1].toFixed(1)} ms, of ${times.length}`);
  console.log(`One file added   ${(reload.ms / 1_000).toFixed(1)} s`);
  return Object.keys(TARGETS).every((name) => figures[name] < TARGETS[name]);
}

async function generateAndMeasure() {
  const dir = await mkdtemp(join(tmpdir(), "backline-bench-"));
  try {
    const { bytes, queries } = await writeHelpCentre(join(dir, "kb"), ARTICLES, QUERIES);
    await writeFile(join(dir, "queries.json"), JSON.stringify(queries));
    console.log(
      `${ARTICLES} articles, ${(bytes / 1e6).toFixed(1)} MB; Node ${process.version}; ${cpus().length} × ${cpus()[0]?.model}`,
    );
    return spawnSync(process.execPath, [import.meta.filename, dir], { stdio: "inherit" }).status === 0;
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

const [dir] = process.argv.slice(2);
process.exitCode = (await (dir ? measure(dir) : generateAndMeasure())) ? 0 : 1;
