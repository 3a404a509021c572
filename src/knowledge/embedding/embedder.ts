import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { createBirpc } from "birpc";
import { SetupError } from "../../common/errors.ts";
import { PACKAGE_DIR } from "../../common/package.ts";
import type { EmbeddingService } from "./service.ts";

const ENTRY = join(PACKAGE_DIR, "dist", "src", "knowledge", "embedding", "process.js");
/** Without this, the garbage from reading the tokenizer would hold on to a few hundred megabytes. */
const SMALL_HEAP = ["--max-semi-space-size=2", "--heap-growing-percent=20"];

/** A search takes a fraction of a second, and a burst of tickets a few seconds. */
const STUCK_AFTER_MS = 120_000;

/** Starts the model's process, which ends with the signal. Once it has ended, every call fails. */
export async function startEmbedder(
  modelFolder: string,
  vectorsFolder: string,
  { signal, onEnded }: { signal: AbortSignal; onEnded(error: Error): void },
): Promise<EmbeddingService> {
  const child = fork(ENTRY, [modelFolder, vectorsFolder], {
    // It has no use for the bot's keys.
    env: {},
    execArgv: SMALL_HEAP,
    serialization: "advanced",
    stdio: ["ignore", "ignore", "pipe", "ipc"],
    signal,
    killSignal: "SIGKILL",
  });
  // A failure to start it or to write to it shows as its ending.
  child.on("error", () => {});
  const ended = Promise.all([
    child.stderr ? text(child.stderr) : "",
    new Promise((resolve) => child.on("close", (code, killedBy) => resolve(killedBy ?? `exit code ${code}`))),
  ]).then(
    ([output, how]) => new SetupError(`The model's process ended (${/^\w*Error: .+/m.exec(output)?.[0] ?? how}).`),
  );

  const started = await Promise.race([once(child, "message"), ended]);
  if (started instanceof Error) throw started;
  const service = createBirpc<EmbeddingService>(
    {},
    { post: (message) => child.send(message), on: (listener) => child.on("message", listener), timeout: -1 },
  );
  void ended.then((error) => {
    onEnded(error);
    service.$close(error);
  });
  // Ending a process that is stuck fails every call that waits on it.
  function promptly<Result>(call: Promise<Result>): Promise<Result> {
    const overdue = setTimeout(() => child.kill("SIGKILL"), STUCK_AFTER_MS).unref();
    return call.finally(() => clearTimeout(overdue));
  }
  return {
    embed: (texts) => promptly(service.embed(texts)),
    compare: (vectors) => promptly(service.compare(vectors)),
    findRows: service.findRows,
    addRows: service.addRows,
  };
}
