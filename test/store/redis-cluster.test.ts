import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:tls";
import { Redis } from "ioredis";
import { expect, inject, onTestFinished, test } from "vitest";
import { checkRedis } from "../../src/cli/doctor/redis.ts";
import type { Environment } from "../../src/cli/environment.ts";
import { envArguments } from "../../src/local/redis/redis-program.ts";
import { closedPort } from "../cli/backline.ts";
import { ACME, CHANNEL, startBot } from "../support/bot.ts";
import { useDatabase } from "../support/database.ts";
import { portOf } from "../support/loopback.ts";
import { emptyRedis } from "../support/redis.ts";
import { scratchFolder } from "../support/scratch.ts";

const db = useDatabase();
const doctor = (REDIS_URL: string) => checkRedis({ REDIS_URL } as Environment);

/** One node, which as yet serves no slot. */
async function startCluster() {
  const [port, busPort, dir] = [await closedPort(), await closedPort(), await scratchFolder()];
  const settings = `--bind 127.0.0.1 --port ${port} --cluster-port ${busPort} --cluster-enabled yes --cluster-node-timeout 500 --requirepass pw`;
  const command = [...envArguments(inject("redisProgram")), ...settings.split(" "), "--save", "", "--dir", dir];
  const server = spawn("/usr/bin/env", command, { stdio: "ignore" });
  const url = `redis://:pw@127.0.0.1:${port}`;
  const admin = new Redis(url, { maxRetriesPerRequest: null }).on("error", () => {});
  onTestFinished(async () => {
    admin.disconnect();
    server.kill("SIGKILL");
    await once(server, "exit");
  });
  await admin.ping();
  return { url, admin };
}

test("on a cluster, tickets are answered, boards and pacing are kept, and processes hear each other", async () => {
  const { url, admin } = await startCluster();
  await expect(doctor(url)).rejects.toThrow("cluster at REDIS_URL is down");
  await admin.call("CLUSTER", "ADDSLOTSRANGE", 0, 16_383);
  await expect.poll(() => admin.cluster("INFO")).toContain("cluster_state:ok");
  expect(await doctor(url)).toMatchObject([{ status: "ok", message: expect.stringContaining("cluster mode") }]);
  const bot = await startBot(db(), { redisUrl: url });

  const { articles } = await bot.ticket(ACME);
  await bot.services.pacing.hold("a-service", 60_000);

  expect(articles).toEqual(["kb-201", "kb-101"]);
  expect(await admin.keys("*:board:1")).toHaveLength(1);
  expect((await admin.keys("*")).filter((key) => !key.startsWith("{backline}:"))).toEqual([]);
  expect(await bot.services.pacing.heldFor("a-service")).toBeGreaterThan(0);
  expect(await admin.publish("backline:sharing", CHANNEL)).toBe(1);
  expect(bot.logs.filter((line) => /"level":"(warn|error)"/.test(line))).toEqual([]);

  await admin.call("CLUSTER", "DELSLOTSRANGE", 0, 16_383);
  const { ts } = await bot.slack.post({ text: ACME });
  await expect.poll(bot.services.isRedisUp).toBe(false);
  await admin.call("CLUSTER", "ADDSLOTSRANGE", 0, 16_383);

  expect((await bot.settled(ts)).articles).toEqual(articles);
});

test("a plain Redis keeps the names that its waiting jobs have", async () => {
  const { redis, url } = await emptyRedis();
  const bot = await startBot(db(), { redisUrl: url });

  await bot.ticket(ACME);

  expect(await redis.exists(`backline:${bot.services.installation.slice(0, 8)}:slack:posts:meta`)).toBe(1);
});

test("rediss:// sends the server's name", async () => {
  const names: string[] = [];
  const server = createServer({
    SNICallback(name, done) {
      names.push(name);
      done(new Error("No certificate."));
    },
  });

  await expect(doctor(`rediss://localhost:${await portOf(server)}?family=4`)).rejects.toThrow("Cannot use the Redis");

  expect(names).toContain("localhost");
});
