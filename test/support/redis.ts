import { Redis } from "ioredis";
import { inject, onTestFinished } from "vitest";
import { startPrivateRedis } from "../../src/local/redis/private-redis.ts";

let server: Promise<string> | undefined;
const inUse = new Set<number>();

/**
 * An empty Redis for the rest of the test: a numbered database that nobody else holds, on the one server that a worker's
 * tests share. The server ends with the worker.
 */
export async function emptyRedis() {
  let db = 0;
  while (inUse.has(db)) db++;
  inUse.add(db);
  onTestFinished(() => void inUse.delete(db));

  server ??= startPrivateRedis(inject("redisProgram")).then(({ socketPath }) => socketPath);
  const url = `${await server}?db=${db}`;
  const redis = new Redis(url);
  onTestFinished(() => redis.disconnect());
  await redis.flushdb();
  return { redis, url };
}
