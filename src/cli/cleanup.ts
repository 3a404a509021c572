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

/** Fires on the first Ctrl-C or SIGTERM. A second one ends the process at once, as it would have without this. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  const abort = (): void => {
    process.off("SIGINT", abort).off("SIGTERM", abort);
    controller.abort();
  };
  process.on("SIGINT", abort).on("SIGTERM", abort);
  return controller.signal;
}
