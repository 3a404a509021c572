export type Condition<T> = () => T | undefined | false;

/** Lets callers wait for a state instead of polling for it. */
export class Changes {
  readonly #listeners = new Set<() => void>();
  readonly #closed: AbortSignal;

  constructor(closed: AbortSignal) {
    this.#closed = closed;
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Listeners run after the current step, so they never see half of a change and cannot fail it. */
  announce(): void {
    for (const listener of this.#listeners) {
      queueMicrotask(() => this.#listeners.has(listener) && listener());
    }
  }

  /** The condition's first truthy value, or undefined once time is up or Slack is closed. */
  async within<T>(condition: Condition<T>, timeoutMs: number): Promise<T | undefined> {
    let wake = (): void => {};
    let timedOut = false;
    const unsubscribe = this.subscribe(() => wake());
    const timer = setTimeout(() => {
      timedOut = true;
      wake();
    }, timeoutMs);

    try {
      for (;;) {
        const value = condition();
        if (value) return value;
        if (timedOut || this.#closed.aborted) return undefined;
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    } finally {
      clearTimeout(timer);
      unsubscribe();
    }
  }

  async until<T>(condition: Condition<T>, timeoutMs = 20_000): Promise<T> {
    const value = await this.within(condition, timeoutMs);
    if (value !== undefined) return value;

    const why = this.#closed.aborted ? "The local Slack closed" : `${timeoutMs} ms passed`;
    throw new Error(`${why} before this came true: ${condition}`);
  }
}
