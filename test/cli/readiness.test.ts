import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import type { Environment } from "../../src/cli/environment.ts";
import { serveOperations } from "../../src/cli/operations.ts";
import { type BotOptions, DPA, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { emptyRedis } from "../support/redis.ts";
import { startSlack } from "../support/slack.ts";

const db = useDatabase();

async function watchedBot(options?: BotOptions) {
  const bot = await startBot(db(), options);
  const env = { OPS_PORT: 0, dataDir: bot.dir } as Environment;
  const { port, close } = await serveOperations(env, bot, new AbortController().signal);
  onTestFinished(close);
  async function readiness() {
    const response = await fetch(`http://127.0.0.1:${port}/readyz`);
    return `${response.status} ${(await response.text()).trim()}`;
  }
  return { ...bot, readiness, errors: () => bot.logs.filter((line) => line.includes('"level":"error"')) };
}

test.for(["invalid_auth", "token_revoked"])(
  "a socket that cannot be opened again is not ready, and says why: %s",
  async (error) => {
    const { slack, readiness, errors } = await watchedBot();
    for (let time = 0; time < 1_000; time++) slack.failNext("apps.connections.open", { error });

    slack.disconnect("drop");

    await expect.poll(() => slack.calls.filter((call) => call.error === error).length).toBeGreaterThan(2);
    expect(await readiness()).toBe("503 no Slack socket");
    expect(errors()).toEqual([expect.stringContaining(`Slack refused SLACK_APP_TOKEN (${error})`)]);
    expect(errors().join()).not.toContain("stack");
  },
);

test.for(["drop", "refresh"] as const)(
  "after a %s the socket is opened again, and what was missed is read",
  async (how) => {
    const bot = await watchedBot();
    for (let time = 0; time < 3; time++) bot.slack.failNext("apps.connections.open", { status: 503 });
    bot.slack.disconnect(how);
    await expect.poll(bot.errors).toHaveLength(1);

    await bot.slack.post({ text: DPA });

    await expect.poll(bot.tickets).toHaveLength(1);
    await expect.poll(bot.readiness).toBe("200 ready");
  },
);

test("a database whose disk is full is not ready, and the log says so once", async () => {
  const bot = await watchedBot({ http: true });
  await db().execute(
    sql`create function full_disk() returns trigger language plpgsql as $$ begin raise disk_full; end $$`,
  );
  await db().execute(sql`create trigger full_disk before insert on events execute function full_disk()`);
  onTestFinished(async () => void (await db().execute(sql`drop function full_disk cascade`)));
  expect(await bot.readiness()).toBe("200 ready");

  await bot.slack.post({ text: DPA });

  expect(await bot.readiness()).toBe("503 disk full");
  expect(bot.errors().filter((line) => line.includes("database's disk is full"))).toHaveLength(1);
});

test("a Redis that refuses writes is not ready", async () => {
  const { redis, url } = await emptyRedis();
  const bot = await watchedBot({ redisUrl: url });
  onTestFinished(async () => void (await redis.config("SET", "min-replicas-to-write", 0)));

  await redis.config("SET", "min-replicas-to-write", 1);

  expect(await bot.readiness()).toBe("503 no Redis");
});

test("starting outlasts a passing failure of Slack's, and stops at a refused token", async () => {
  const slack = await startSlack();
  for (const error of ["internal_error", "token_revoked"]) slack.failNext("apps.connections.open", { error });

  await expect(startBot(db(), { slack })).rejects.toThrow("Slack refused SLACK_APP_TOKEN (token_revoked)");
});
