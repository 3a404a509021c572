import type { Random } from "./random.ts";

export const [SECOND, MINUTE, HOUR, DAY] = [1_000, 60_000, 3_600_000, 86_400_000];
const START = Date.parse("2026-06-01T09:00:00Z");
const RealDate = Date;

/** One of Backline's processes. Nothing more happens in a dead one, and a stalled one hears everything late. */
export interface Process {
  isDead: boolean;
  stalledUntil: number;
}

interface Timer {
  at: number;
  order: number;
  owner: Process | undefined;
  run: (() => unknown) | undefined;
}

/** Takes over this thread's time, timers and `Math.random` for good, so it needs a thread of its own. */
export function virtualClock(random: Random) {
  const heap: Timer[] = [];
  let [now, serial] = [START, 0];
  let running: Process | undefined;

  const isBefore = (a: Timer, b: Timer) => a.at < b.at || (a.at === b.at && a.order < b.order);

  function push(timer: Timer) {
    timer.order = serial++;
    let place = heap.length;
    for (; place > 0 && isBefore(timer, heap[(place - 1) >> 1]); place = (place - 1) >> 1)
      heap[place] = heap[(place - 1) >> 1];
    heap[place] = timer;
    return timer;
  }

  function pop() {
    const [first, last] = [heap[0], heap.pop() as Timer];
    let place = 0;
    for (let child = 1; child < heap.length; child = 2 * place + 1) {
      if (child + 1 < heap.length && isBefore(heap[child + 1], heap[child])) child++;
      if (!isBefore(heap[child], last)) break;
      heap[place] = heap[child];
      place = child;
    }
    if (heap.length > 0) heap[place] = last;
    return first;
  }

  const after = (ms: number, run: () => unknown, owner?: Process) => push({ at: now + ms, order: 0, owner, run });

  function setTimer(run: () => void, ms: number, repeats: boolean) {
    const handle = { timer: after(ms, fire, running), unref: () => handle };
    function fire() {
      if (repeats) handle.timer = after(ms, fire, running);
      run();
    }
    return handle;
  }
  function clearTimer(handle?: { timer: Timer }) {
    if (handle) handle.timer.run = undefined;
  }
  function VirtualDate(...given: unknown[]) {
    return given.length === 0 ? new RealDate(now) : new RealDate(...(given as [number]));
  }
  Object.assign(VirtualDate, { prototype: RealDate.prototype, parse: RealDate.parse, UTC: RealDate.UTC });
  Object.assign(globalThis, {
    Date: Object.assign(VirtualDate, { now: () => now }),
    setTimeout: (run: () => void, ms = 0) => setTimer(run, ms, false),
    setInterval: (run: () => void, ms: number) => setTimer(run, ms, true),
    clearTimeout: clearTimer,
    clearInterval: clearTimer,
  });
  performance.now = () => now - START + 1;
  Math.random = random.next;

  return {
    after,
    sleep: (ms: number) => new Promise<void>((resolve) => void after(ms, resolve)),

    /** Fires timers in order until none is left, which gives true, or until that many have fired. */
    async runOut(maxSteps: number) {
      for (let steps = 0; heap.length > 0; ) {
        const timer = pop();
        const { at, owner, run } = timer;
        if (!run || owner?.isDead) continue;
        if (owner && owner.stalledUntil > at) {
          push(Object.assign(timer, { at: owner.stalledUntil }));
          continue;
        }
        if (++steps > maxSteps) return false;
        [now, running] = [at, owner];
        run();
        // A tick comes only after every promise that can settle has, so all that follows from a timer runs as its owner.
        await new Promise((resolve) => process.nextTick(resolve));
      }
      return true;
    },
  };
}
