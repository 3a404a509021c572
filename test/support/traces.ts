import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { pipeline } from "node:stream";
import { sql } from "drizzle-orm";
import type { Redis } from "ioredis";
import { onTestFinished } from "vitest";
import type { LocalSlack } from "../../src/local/slack/local-slack.ts";
import type { Db } from "../../src/store/database.ts";
import { emptyRedis } from "./redis.ts";

/** A Redis that the test can look into, and the REDIS_URL that gives it to a command in another process. */
export async function watchedRedis() {
  const { redis } = await emptyRedis();
  const { path = "", db } = redis.options;
  // The shared Redis has only a socket, and REDIS_URL needs a port.
  const relay = createServer({ noDelay: true }, (client) => pipeline(client, connect(path), client, () => {}));
  await once(relay.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void relay.close());
  return { redis, url: `redis://127.0.0.1:${(relay.address() as AddressInfo).port}/${db}` };
}

const READ: Record<string, (redis: Redis, key: string) => Promise<unknown>> = {
  string: (redis, key) => redis.get(key),
  hash: (redis, key) => redis.hgetall(key),
  list: (redis, key) => redis.lrange(key, 0, -1),
  set: (redis, key) => redis.smembers(key),
  zset: (redis, key) => redis.zrange(key, "0", "-1"),
  stream: (redis, key) => redis.xrange(key, "-", "+"),
};

async function rowsOf(db: Db, query: ReturnType<typeof sql>) {
  return ((await db.execute(query)) as { rows: Record<string, unknown>[] }).rows;
}

/** Where the pattern is found: the names of tables, "redis", and "slack" for the bot's own posts. */
export async function tracesOf(pattern: RegExp, { db, redis, slack }: { db?: Db; redis: Redis; slack: LocalSlack }) {
  const places: [string, unknown][] = [];
  if (db) {
    for (const { tablename } of await rowsOf(db, sql`select tablename from pg_tables where schemaname = 'public'`))
      places.push([String(tablename), await rowsOf(db, sql`select * from ${sql.identifier(String(tablename))}`)]);
  }
  for (const key of await redis.keys("*"))
    places.push(["redis", [key, await READ[await redis.type(key)]?.(redis, key)]]);
  const messages = slack.channels().flatMap(({ id }) => slack.messages(id));
  places.push(["slack", messages.filter(({ bot_id }) => bot_id === "B0BOT")]);
  return [...new Set(places.flatMap(([place, held]) => (pattern.test(JSON.stringify(held)) ? [place] : [])))].sort();
}
