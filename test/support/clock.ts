import { onTestFinished, vi } from "vitest";

/**
 * Sets the calendar for the rest of the test. It runs on from there, and timers and sockets keep real time.
 * Stay within 24 days of now: PGlite times its own chores by this clock, and a longer timer overflows.
 */
export function setClock(moment: number) {
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true, now: new Date(moment) });
  vi.setSystemTime(new Date(moment));
  onTestFinished(() => void vi.useRealTimers());
}

export function hoursPass(hours: number) {
  setClock(Date.now() + hours * 3_600_000);
}
