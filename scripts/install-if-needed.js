// Lets `npm run demo` and `npm test` work in a fresh clone without reinstalling on every run.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

const current = changedAt("node_modules/.package-lock.json") >= changedAt("package-lock.json");
if (!current || changedAt("node_modules/typescript") === 0) {
  console.error("Installing dependencies…");
  // No dependency needs its install script, and the build follows as its own step.
  const options = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  process.exitCode = spawnSync("npm", ["ci", ...options], { stdio: ["ignore", 2, 2] }).status ?? 1;
}
