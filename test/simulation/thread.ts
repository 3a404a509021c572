// The bundle's entry. It runs the desks that it is sent, one at a time.

import { writeSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { PACKAGE_DIR } from "../../src/common/package.ts";
import { loadDesk } from "../../src/desk/desk.ts";
import { type DeskRun, runDesk } from "./run-desk.ts";

const desk = await loadDesk(PACKAGE_DIR);
const print = workerData.traceFile ? (line: string) => void writeSync(workerData.traceFile, `${line}\n`) : undefined;

parentPort?.on("message", async (run: DeskRun) => parentPort?.postMessage(await runDesk(run, desk, print)));
