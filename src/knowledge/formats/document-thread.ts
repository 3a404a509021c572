import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { errorCode, SetupError } from "../../common/errors.ts";

const TIMEOUT_SECONDS = 30;
const HEAP_MB = 512;
/** Loading a parser takes longer than reading most documents, so the thread waits a little for the next. */
const IDLE_MS = 2_000;

const THREAD = `
const { parentPort } = require("node:worker_threads");
const { readFile } = require("node:fs/promises");
parentPort.on("message", async ({ script, libraries, path }) => {
  const loaded = Object.fromEntries(Object.entries(libraries).map(([name, file]) => [name, require(file)]));
  const data = await readFile(path);
  await new Function("return " + script)()(loaded, data).then(
    (value) => parentPort.postMessage({ value }),
    (error) => parentPort.postMessage({ failure: { name: error?.name } }),
  );
});`;

export type Parsed<Value> = { value: Value } | { failure: { name?: string } };

let idle: { worker: Worker; timer: NodeJS.Timeout } | undefined;

/**
 * Runs a parser in a thread of its own, since a small file can take long enough to hold up Slack's acknowledgements, or
 * fill the memory. `script` is the source of an async function of the loaded libraries and the file's bytes. It runs as
 * it is written, so it is the same before and after the build, and its
 * libraries load only when a document is met.
 */
export async function parsedInThread<Value>(
  script: string,
  libraries: Record<string, string>,
  path: string,
): Promise<Parsed<Value>> {
  const worker = idle?.worker ?? startThread();
  clearTimeout(idle?.timer);
  idle = undefined;
  worker.ref();
  worker.postMessage({ script, libraries, path });

  const [parsed] = await once(worker, "message", { signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1_000) }).catch(
    async (cause) => {
      await worker.terminate();
      if (errorCode(cause) === "ERR_WORKER_OUT_OF_MEMORY" || errorCode(cause) === "ABORT_ERR") {
        const limits = `${TIMEOUT_SECONDS} seconds or ${HEAP_MB} MB`;
        throw new SetupError(`${path} is not read: it takes over ${limits} to open. Split it up.`, { cause });
      }
      throw cause;
    },
  );
  keepForNext(worker);
  return parsed;
}

function startThread(): Worker {
  const worker = new Worker(THREAD, {
    eval: true,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
  });
  // An error after the answer would otherwise be thrown in this thread.
  return worker.on("error", () => {
    if (idle?.worker === worker) idle = undefined;
  });
}

function keepForNext(worker: Worker): void {
  worker.unref();
  const timer = setTimeout(() => {
    if (idle?.worker === worker) idle = undefined;
    void worker.terminate();
  }, IDLE_MS).unref();
  idle = { worker, timer };
}
