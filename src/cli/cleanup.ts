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
