import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rm, stat, writeFile } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Redis } from "ioredis";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { findRedis, type RedisProgram } from "../../src/local/redis/find-redis.ts";
import { startPrivateRedis } from "../../src/local/redis/private-redis.ts";

const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
const PATIENCE = { timeout: 10_000 };

/** Stands in for the bot: it drains on Ctrl-C, and lives until its input closes. It never calls stop(). */
const BOT = `
import { startPrivateRedis } from "./local/redis/private-redis.js";
const { socketPath } = await startPrivateRedis(JSON.parse(process.argv[2]));
process.on("SIGINT", () => process.stdout.write("draining"));
process.stdout.write(socketPath);
process.stdin.resume();
`;

let program: RedisProgram;
let scratch: string;

beforeAll(async () => {
  const cacheDir = join(homedir(), ".cache", "backline");
  program = await findRedis({ cacheDir, searchPath: process.env.PATH ?? "", onProgress: () => {} });
  scratch = await mkdtemp(join(tmpdir(), "redis-"));

  // Node 20 cannot run TypeScript, so the child gets a compiled copy.
  const flags = "--ignoreConfig --noCheck --module nodenext --rewriteRelativeImportExtensions --rootDir src".split(" ");
  const tsc = join(REPOSITORY, "node_modules", ".bin", "tsc");
  execFileSync(tsc, [...flags, "--outDir", scratch, "src/local/redis/private-redis.ts"], { cwd: REPOSITORY });
  await writeFile(join(scratch, "package.json"), JSON.stringify({ type: "module" }));
  await writeFile(join(scratch, "bot.js"), BOT);
});
afterEach(() => vi.unstubAllEnvs());
afterAll(() => rm(scratch, { recursive: true, force: true }));

async function ask<Answer>(socketPath: string, question: (redis: Redis) => Promise<Answer>): Promise<Answer> {
  const redis = new Redis({ path: socketPath, retryStrategy: () => null });
  return question(redis).finally(() => redis.disconnect());
}

async function serverPid(socketPath: string): Promise<number> {
  const info = await ask(socketPath, (redis) => redis.info("server"));
  return Number(/process_id:(\d+)/.exec(info)?.[1]);
}

async function untilGone(pid: number, socketPath: string): Promise<void> {
  await vi.waitFor(() => {
    expect(() => process.kill(pid, 0)).toThrow("ESRCH");
    expect(existsSync(dirname(socketPath))).toBe(false);
  }, PATIENCE);
}

async function startBot(): Promise<{ bot: ChildProcessWithoutNullStreams; socketPath: string; redisPid: number }> {
  // Detached, it leads a process group as a terminal's foreground job does.
  const bot = spawn(process.execPath, [join(scratch, "bot.js"), JSON.stringify(program)], { detached: true });
  onTestFinished(() => void bot.kill("SIGKILL"));
  const socketPath = String(await once(bot.stdout, "data"));
  return { bot, socketPath, redisPid: await serverPid(socketPath) };
}

async function useTempFolder(name: string): Promise<string> {
  const folder = join(scratch, name);
  await mkdir(folder);
  vi.stubEnv("TMPDIR", folder);
  return folder;
}

test("only this user can reach it, and it neither saves nor evicts", async () => {
  const { socketPath, stop } = await startPrivateRedis(program);
  onTestFinished(stop);

  const settings = { port: "0", save: "", appendonly: "no", "maxmemory-policy": "noeviction" };
  for (const [name, value] of Object.entries(settings)) {
    expect(await ask(socketPath, (redis) => redis.config("GET", name))).toEqual([name, value]);
  }
  for (const path of [socketPath, dirname(socketPath)]) expect((await stat(path)).mode & 0o777).toBe(0o700);
});

test("stopping one leaves nothing of it behind, and another running", async () => {
  const [first, second] = await Promise.all([startPrivateRedis(program), startPrivateRedis(program)]);
  onTestFinished(second.stop);
  const pid = await serverPid(first.socketPath);

  await first.stop();
  await first.stop();

  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
  expect(existsSync(dirname(first.socketPath))).toBe(false);
  expect(await ask(second.socketPath, (redis) => redis.ping())).toBe("PONG");
});

test("a temp folder too long for a socket is not used", async () => {
  await useTempFolder("long".repeat(30));

  const { socketPath, stop } = await startPrivateRedis(program);
  onTestFinished(stop);

  expect(await ask(socketPath, (redis) => redis.ping())).toBe("PONG");
});

test("a server that cannot start is quoted, and leaves no folder", async () => {
  const temp = await useTempFolder("t");
  const path = join(scratch, "failing-server");
  await writeFile(path, "#!/bin/sh\necho 'FATAL CONFIG FILE ERROR' >&2; exit 1\n", { mode: 0o755 });

  await expect(startPrivateRedis({ path })).rejects.toThrow(/ended before it was ready.*FATAL CONFIG FILE ERROR/s);
  expect(await readdir(temp)).toEqual([]);
});

test("it ends when the bot is killed outright", async () => {
  const { bot, socketPath, redisPid } = await startBot();

  bot.kill("SIGKILL");

  await untilGone(redisPid, socketPath);
});

test("it outlasts Ctrl-C while the bot drains, then lets the bot exit and ends too", async () => {
  const { bot, socketPath, redisPid } = await startBot();

  process.kill(-Number(bot.pid), "SIGINT");
  await once(bot.stdout, "data");
  // Redis acts on a signal at its next tick, ten times a second, so one that got it would not finish this read.
  expect(await ask(socketPath, (redis) => redis.blpop("empty", 0.3))).toBeNull();

  bot.stdin.end();
  expect(await once(bot, "exit")).toEqual([0, null]);
  await untilGone(redisPid, socketPath);
});
