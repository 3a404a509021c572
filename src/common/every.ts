import type { Log } from "./log.ts";

/** Runs a task now and then regularly, never two at once. Gives a function that stops it and waits for the last. */
export function every(ms: number, task: () => Promise<void>, log: Log): () => Promise<void> {
  let running: Promise<void> | undefined;
  function start(): void {
    running ??= task()
      .catch((error) => log.warn({ error }, "A periodic task failed, and will be tried again"))
      .finally(() => {
        running = undefined;
      });
  }
  start();
  const timer = setInterval(start, ms);
  return async () => {
    clearInterval(timer);
    await running;
  };
}
