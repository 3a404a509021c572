import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";

export interface Rate {
  /** One turn comes free this often. */
  everyMs: number;
  burst: number;
}

/** What every process must agree on about other people's services. Losing it with Redis costs one refused request. */
export interface Pacing {
  /** Takes a turn, leaving `spare` of the burst for others. Gives 0, or how many milliseconds until there is one. */
  take(key: string, rate: Rate, spare: number): Promise<number>;
  /** How many milliseconds until there is a turn for someone with that many ahead of them. It takes none. */
  waitBehind(key: string, rate: Rate, ahead: number): Promise<number>;
  /** The other side has asked everyone to wait. */
  hold(key: string, ms: number): Promise<void>;
  heldFor(key: string): Promise<number>;
  /** True for the first caller in that long. */
  isFirst(key: string, withinMs: number): Promise<boolean>;
  /** The name that the first caller in that long gave. */
  firstCaller(key: string, name: string, withinMs: number): Promise<string>;
  /** Lets the next caller be first. */
  forget(key: string): Promise<void>;
}

// Redis dates its keys by its own clock. Each script ignores a key that lasts longer than it was given, which was
// written while that clock was ahead.

// KEYS[1]: when the bucket will be full again. ARGV: milliseconds for each turn, how many may be taken ahead of time, the
// whole burst, and "ask" to take nothing.
const TAKE = `
local time = redis.call("TIME")
local now = time[1] * 1000 + time[2] / 1000
local stored = tonumber(redis.call("GET", KEYS[1]) or 0)
if stored > now + ARGV[1] * (ARGV[3] + 1) then stored = 0 end
local full = math.max(now, stored) + ARGV[1]
local wait = full - now - ARGV[1] * ARGV[2]
if wait > 0.5 then return math.ceil(wait) end
if ARGV[4] == "ask" then return 0 end
redis.call("SET", KEYS[1], full, "PX", math.ceil(full - now) + 1)
return 0`;

// KEYS[1]: the hold, whose value is its length. ARGV: milliseconds to hold, or 0 only to ask. Gives the time left.
// A shorter hold never cuts a longer one short.
const HOLD = `
local left = math.max(0, redis.call("PTTL", KEYS[1]))
if left > tonumber(redis.call("GET", KEYS[1]) or 0) then left = 0 end
if left >= tonumber(ARGV[1]) then return left end
redis.call("SET", KEYS[1], ARGV[1], "PX", ARGV[1])
return tonumber(ARGV[1])`;

// KEYS[1]: the first caller's name. ARGV: this caller's name, and milliseconds to keep it.
const FIRST_CALLER = `
local first = redis.call("GET", KEYS[1])
if first and redis.call("PTTL", KEYS[1]) <= tonumber(ARGV[2]) then return first end
redis.call("SET", KEYS[1], ARGV[1], "PX", ARGV[2])
return ARGV[1]`;

/** Every model call asks, so "no hold" is believed for this long. */
const CLEAR_FOR_MS = 100;

export function createPacing(redis: Redis, prefix: string): Pacing {
  const clearUntil = new Map<string, number>();
  const hold = async (key: string, ms: number): Promise<number> =>
    Number(await redis.eval(HOLD, 1, `${prefix}:hold:${key}`, ms));
  const firstCaller: Pacing["firstCaller"] = async (key, name, withinMs) =>
    String(await redis.eval(FIRST_CALLER, 1, `${prefix}:once:${key}`, name, withinMs));
  return {
    take: async (key, { everyMs, burst }, spare) =>
      Number(await redis.eval(TAKE, 1, `${prefix}:rate:${key}`, everyMs, Math.max(1, burst - spare), burst)),
    waitBehind: async (key, { everyMs, burst }, ahead) =>
      Number(await redis.eval(TAKE, 1, `${prefix}:rate:${key}`, everyMs, burst - ahead, burst, "ask")),
    async hold(key, ms) {
      await hold(key, Math.max(1, Math.ceil(ms)));
      clearUntil.delete(key);
    },
    async heldFor(key) {
      if (performance.now() < (clearUntil.get(key) ?? 0)) return 0;
      const ms = await hold(key, 0);
      if (ms === 0) clearUntil.set(key, performance.now() + CLEAR_FOR_MS);
      return ms;
    },
    firstCaller,
    async isFirst(key, withinMs) {
      const name = randomUUID();
      return (await firstCaller(key, name, withinMs)) === name;
    },
    forget: async (key) => void (await redis.del(`${prefix}:once:${key}`)),
  };
}
