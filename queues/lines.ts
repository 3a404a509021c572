import type { Redis } from "ioredis";

/** Who goes next, across workers: the lowest number in the line. Losing it with Redis loses only the order, for a moment. */
export interface Lines {
  /** Joins the line, or stays in it, for that long. Gives how many are ahead. */
  join(key: string, number: number, forMs: number): Promise<number>;
  /** Gives how many are left in the line. */
  leave(key: string, number: number): Promise<number>;
}

/** Nobody asks for a place for this long, so one that lasts longer was given while Redis's clock was ahead. */
const LONGEST_STAY_MS = 120_000;

// KEYS: the line by number, and by when each place lapses. ARGV: the number, and milliseconds to stay, or 0 to leave.
// Gives how many are ahead, or after leaving how many are left. Places lapse, so a dead worker holds nobody up for long.
const STAY = `
local time = redis.call("TIME")
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local function drop(number)
  redis.call("ZREM", KEYS[1], number)
  redis.call("ZREM", KEYS[2], number)
end
for _, number in ipairs(redis.call("ZRANGEBYSCORE", KEYS[2], 0, now)) do drop(number) end
for _, number in ipairs(redis.call("ZRANGEBYSCORE", KEYS[2], now + ${LONGEST_STAY_MS}, "+inf")) do drop(number) end
if ARGV[2] == "0" then
  drop(ARGV[1])
  return redis.call("ZCARD", KEYS[1])
end
redis.call("ZADD", KEYS[1], ARGV[1], ARGV[1])
redis.call("ZADD", KEYS[2], now + ARGV[2], ARGV[1])
for _, key in ipairs(KEYS) do redis.call("PEXPIRE", key, ${LONGEST_STAY_MS}) end
return redis.call("ZRANK", KEYS[1], ARGV[1])`;

export function createLines(redis: Redis, prefix: string): Lines {
  const stay = async (key: string, number: number, ms: number): Promise<number> =>
    Number(await redis.eval(STAY, 2, `${prefix}:line:${key}`, `${prefix}:line-lapses:${key}`, number, Math.ceil(ms)));
  return { join: stay, leave: (key, number) => stay(key, number, 0) };
}
