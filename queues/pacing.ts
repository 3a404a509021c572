import type { Redis } from "ioredis";

interface Rate {
  /** One turn comes free this often. */
  everyMs: number;
  burst: number;
}

/** What every process must agree on about other people's services. Losing it with Redis costs one refused request. */
export interface Pacing {
  /** Takes a turn, leaving `spare` of the burst for others. Gives 0, or how many milliseconds until there is one. */
  take(key: string, rate: Rate, spare: number): Promise<number>;
  /** The other side has asked everyone to wait. */
  hold(key: string, ms: number): Promise<void>;
  heldFor(key: string): Promise<number>;
  /** True for the first caller in that long. */
  isFirst(key: string, withinMs: number): Promise<boolean>;
  /** Lets the next caller be first. */
  forget(key: string): Promise<void>;
}

// KEYS[1]: when the bucket will be full again. ARGV: milliseconds for each turn, and how many may be taken ahead of time.
const TAKE = `
local time = redis.call("TIME")
local now = time[1] * 1000 + time[2] / 1000
local full = math.max(now, tonumber(redis.call("GET", KEYS[1]) or 0)) + ARGV[1]
local wait = full - now - ARGV[1] * ARGV[2]
if wait > 0.5 then return math.ceil(wait) end
redis.call("SET", KEYS[1], full, "PX", math.ceil(full - now) + 1)
return 0`;

// KEYS[1]: the hold. ARGV: milliseconds. A shorter hold never cuts a longer one short.
const HOLD = `if redis.call("PTTL", KEYS[1]) < tonumber(ARGV[1]) then redis.call("SET", KEYS[1], 1, "PX", ARGV[1]) end`;

/** Every model call asks, so "no hold" is believed for this long. */
const CLEAR_FOR_MS = 100;

export function createPacing(redis: Redis, prefix: string): Pacing {
  const clearUntil = new Map<string, number>();
  return {
    take: async (key, { everyMs, burst }, spare) =>
      Number(await redis.eval(TAKE, 1, `${prefix}:rate:${key}`, everyMs, Math.max(1, burst - spare))),
    async hold(key, ms) {
      await redis.eval(HOLD, 1, `${prefix}:hold:${key}`, Math.max(1, Math.ceil(ms)));
      clearUntil.delete(key);
    },
    async heldFor(key) {
      if (performance.now() < (clearUntil.get(key) ?? 0)) return 0;
      const ms = await redis.pttl(`${prefix}:hold:${key}`);
      if (ms <= 0) clearUntil.set(key, performance.now() + CLEAR_FOR_MS);
      return Math.max(0, ms);
    },
    forget: async (key) => void (await redis.del(`${prefix}:once:${key}`)),
    isFirst: async (key, withinMs) => (await redis.set(`${prefix}:once:${key}`, 1, "PX", withinMs, "NX")) !== null,
  };
}
