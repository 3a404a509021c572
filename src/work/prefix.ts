import type { Redis } from "ioredis";

/** Keys that hold this are all in one hash slot, and so on one node. */
export const HASH_TAG = "{backline}";

/**
 * What every Redis key of one database starts with. BullMQ's scripts touch many keys, which a sharded Redis allows only
 * under one hash tag. Some hosts shard behind a proxy without saying so, so the server is tried. Any other Redis keeps
 * plain names, under which its jobs already wait.
 */
export async function redisPrefix(redis: Redis, installation: string): Promise<string> {
  const isSharded = await redis.exists(HASH_TAG, "backline:probe").then(
    () => false,
    (error: Error) => error.message.includes("CROSSSLOT"),
  );
  return `${isSharded ? HASH_TAG : "backline"}:${installation.slice(0, 8)}`;
}
