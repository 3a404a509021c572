import type { Redis } from "ioredis";
import type { Backoff } from "./topology.ts";

export interface Fault {
  ageMs: number;
  /** Until it is worth trying again. */
  waitMs: number;
}

/** Failures that have not yet been followed by a success. Losing them with Redis only makes each look new. */
export interface Faults {
  find(key: string): Promise<Fault | undefined>;
  /** Records one more failure. The older the fault, the longer the wait, so a short one ends soon and a long one costs little. */
  record(key: string, backoff: Backoff): Promise<Fault>;
  clear(key: string): Promise<void>;
}

const SHARE_OF_AGE = 0.2;
/** A fault that nobody meets again within this long of its wait is forgotten, so the next one starts young. */
const KEPT_MS = 300_000;
/** Workers' clocks differ a little. A failure dated further ahead than this was recorded by one that was wrong. */
const CLOCK_MARGIN_MS = 60_000;

export function createFaults(redis: Redis, prefix: string): Faults {
  const keyOf = (key: string): string => `${prefix}:fault:${key}`;

  async function find(key: string): Promise<Fault | undefined> {
    const stored = await redis.get(keyOf(key));
    const now = Date.now();
    const [since = 0, last = 0, waitMs = 0] = stored?.split(" ").map(Number) ?? [];
    if (!stored || last > now + CLOCK_MARGIN_MS) return undefined;
    return { ageMs: Math.max(0, now - since), waitMs: Math.max(0, last + waitMs - now) };
  }

  return {
    find,
    async record(key, { firstMs, longestMs }) {
      const ageMs = (await find(key))?.ageMs ?? 0;
      const waitMs = Math.ceil(Math.min(Math.max(firstMs, ageMs * SHARE_OF_AGE), longestMs));
      const now = Date.now();
      await redis.set(keyOf(key), [now - ageMs, now, waitMs].join(" "), "PX", waitMs + KEPT_MS);
      return { ageMs, waitMs };
    },
    clear: async (key) => void (await redis.del(keyOf(key))),
  };
}
