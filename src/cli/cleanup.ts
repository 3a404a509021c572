/** Registers something to undo. */
export type Defer = (undo: () => unknown) => void;

/** Runs `work`, then undoes what it deferred, latest first, however it ended. */
export async function withCleanup<Result>(work: (defer: Defer) => Promise<Result>): Promise<Result> {
  const undos: (() => unknown)[] = [];
  try {
    return await work((undo) => undos.push(undo));
  } finally {
    await undoAll(undos);
  }
}

async function undoAll(undos: (() => unknown)[]): Promise<void> {
  try {
    await undos.pop()?.();
  } finally {
    if (undos.length > 0) await undoAll(undos);
  }
}

/** Under npx one Ctrl-C can arrive twice: from the terminal, and passed on by npm. */
const SAME_SIGNAL_MS = 1_000;

/** Fires on the first Ctrl-C or SIGTERM. A later one ends the process at once, as it would have without this. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  const abort = (): void => {
    setTimeout(() => process.off("SIGINT", abort).off("SIGTERM", abort), SAME_SIGNAL_MS).unref();
    controller.abort();
  };
  process.on("SIGINT", abort).on("SIGTERM", abort);
  return controller.signal;
}
