import { Redis, type RedisOptions } from "ioredis";
import { errorCode, SetupError } from "../common/errors.ts";
import type { Log } from "../common/log.ts";
import { findRedis } from "../local/redis/find-redis.ts";
import { startPrivateRedis } from "../local/redis/private-redis.ts";
import type { SharingNews } from "../slack/sharing.ts";
import type { Defer } from "./cleanup.ts";
import type { Environment } from "./environment.ts";

const OPTIONS = {
  // BullMQ's workers wait out an outage rather than fail.
  maxRetriesPerRequest: null,
  retryStrategy: (attempt) => Math.min(attempt * 100, 1_000),
  lazyConnect: true,
} satisfies RedisOptions;

/** The Redis at REDIS_URL, or a private one that ends with this process. */
export async function openRedis(env: Environment, log: Log, defer: Defer): Promise<Redis> {
  const redis = env.REDIS_URL ? new Redis(env.REDIS_URL, OPTIONS) : new Redis(await privateSocket(env, defer), OPTIONS);
  defer(() => redis.disconnect());

  let lastError: Error | undefined;
  redis.on("error", (error) => {
    lastError = error;
  });
  await redis.connect().catch((cause) => {
    const detail = errorCode(lastError) ?? lastError?.message ?? "no answer";
    throw new SetupError(`Cannot use the Redis at REDIS_URL (${detail}). Check the URL, or unset it.`, { cause });
  });

  const reportOutage = (): void => {
    log.error("Lost Redis. Tickets are still stored, and work resumes when it is back.");
    redis.once("ready", () => {
      log.info("Redis is back");
      redis.once("reconnecting", reportOutage);
    });
  };
  redis.once("reconnecting", reportOutage);
  return redis;
}

async function privateSocket({ cacheDir, PATH: searchPath, host }: Environment, defer: Defer): Promise<string> {
  const server = await startPrivateRedis(await findRedis({ cacheDir, searchPath, onProgress: host.note }));
  defer(server.stop);
  return server.socketPath;
}

/** Slack's channel ids are unique everywhere, so desks that share a Redis can share this too. */
const SHARING_TOPIC = "backline:sharing";

/** A hint that is lost with Redis is made good within seconds, when the cached answer runs out. */
export async function sharingNews(redis: Redis, defer: Defer): Promise<SharingNews> {
  const subscriber = redis.duplicate().on("error", () => {});
  defer(() => subscriber.disconnect());
  await subscriber.subscribe(SHARING_TOPIC);
  return {
    tell: (channel) => void redis.publish(SHARING_TOPIC, channel).catch(() => {}),
    listen: (hear) => void subscriber.on("message", (_, channel) => hear(channel)),
  };
}
