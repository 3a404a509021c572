import type { Redis } from "ioredis";
import type { Log } from "../common/log.ts";
import { findRedis } from "../local/redis/find-redis.ts";
import { startPrivateRedis } from "../local/redis/private-redis.ts";
import type { SharingNews } from "../slack/sharing.ts";
import type { Defer } from "./cleanup.ts";
import type { Environment } from "./environment.ts";
import { connectRedis } from "./redis-connection.ts";

/** The Redis at REDIS_URL, or a private one that ends with this process. */
export async function openRedis(env: Environment, log: Log, defer: Defer): Promise<Redis> {
  const redis = await connectRedis(env.REDIS_URL ?? (await privateSocket(env, defer)), defer);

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
