import { errorCode } from "../common/errors.ts";
import type { Log } from "../common/log.ts";
import type { Meaning, MeaningOptions } from "../knowledge/search/meaning.ts";
import type { Database } from "../store/database.ts";
import { keepHeapSmall } from "./memory.ts";
import { type Output, type Terminal, terminalOn } from "./print/terminal.ts";

/** What a command takes from the process that runs it. Commands read no globals, so several can share one process. */
export interface Host extends Terminal {
  variables: Record<string, string | undefined>;
  /** Where to find a path as it was typed, which may be relative to the working folder. */
  locate(path: string): string;
  /** Fires at the first write that nobody reads, as after `| head`. Long commands stop on it. */
  outputClosed: AbortSignal;
  /** Fires when the user asks the command to stop. Until a command calls this, asking ends it at once. */
  interruption(): AbortSignal;
  /** Called by a command that stays up. */
  keepHeapSmall(): void;
  /** Opens the embedded database in that folder, or in `memory://`. */
  openEmbedded(dir: string, log: Log): Promise<Database>;
  /** Absent: the command loads a model of its own. */
  openMeaning?: (options: MeaningOptions) => Meaning;
  /** Absent: the process's standard error. */
  logOutput?: Output;
}

/** Under npx one Ctrl-C can arrive twice: from the terminal, and passed on by npm. */
const SAME_SIGNAL_MS = 1_000;

const reader = new AbortController();

export const THIS_PROCESS: Host = {
  ...terminalOn(process.stdout, process.stderr),
  variables: process.env,
  // The system resolves a relative path, so messages can name it as it was typed.
  locate: (path) => path,
  outputClosed: reader.signal,
  interruption,
  keepHeapSmall,
  // PGlite is slow to load, and a desk on Postgres never needs it.
  openEmbedded: async (dir, log) => (await import("../store/pglite.ts")).openPglite(dir, log),
};

/** A reader that closes its pipe early is no fault. */
export function watchForClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error) => {
      if (errorCode(error) !== "EPIPE") throw error;
      if (stream === process.stdout) reader.abort();
    });
  }
}

/** Fires on the first Ctrl-C or SIGTERM. A later one ends the process at once, as it would have without this. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  const abort = (): void => {
    setTimeout(() => process.off("SIGINT", abort).off("SIGTERM", abort), SAME_SIGNAL_MS).unref();
    controller.abort();
  };
  process.on("SIGINT", abort).on("SIGTERM", abort);
  return controller.signal;
}
