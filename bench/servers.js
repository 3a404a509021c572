// A Postgres and a Redis of their own, on loopback, for the benchmark and the chaos run.
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { Redis } from "ioredis";
import pRetry from "p-retry";
import pg from "pg";
import { readEnvironment } from "../dist/src/cli/environment.js";
import { findRedis } from "../dist/src/local/redis/find-redis.js";
import { envArguments } from "../dist/src/local/redis/redis-program.js";

const DEBIAN = "/usr/lib/postgresql";
/** Postgres refuses to run as root. */
const OWNER = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : {};

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

function postgresFolder(searchPath) {
  const packaged = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
  const folders = [...packaged.map((version) => join(DEBIAN, version, "bin")), ...searchPath.split(delimiter)];
  const folder = folders.find((candidate) => existsSync(join(candidate, "initdb")));
  if (folder) return folder;
  throw new Error(
    "This needs Postgres: `apt-get install postgresql`, or `brew install postgresql` and put it on PATH.",
  );
}

/** `launch` spawns the server, and `probe` throws until it answers. */
async function supervised(launch, probe, stopSignal) {
  let child;
  async function start() {
    child = launch();
    await pRetry(probe, { retries: 600, factor: 1, minTimeout: 50, shouldRetry: () => child.exitCode === null });
  }
  async function stop() {
    if (child.exitCode === null && child.signalCode === null && child.kill(stopSignal)) await once(child, "exit");
  }
  process.once("exit", () => child.kill(stopSignal));
  await start();
  return { start, stop };
}

/** With its default durability: fsync and synchronous commit are on. Stopping it is a crash, which it recovers from. */
export async function startPostgres() {
  const bin = postgresFolder((await readEnvironment(".")).PATH);
  // Not under TMPDIR, which another user may be unable to enter.
  const dir = mkdtempSync("/tmp/backline-postgres-");
  const [data, passwordFile, password, port] = [
    join(dir, "data"),
    join(dir, "password"),
    randomUUID(),
    await freePort(),
  ];
  await writeFile(passwordFile, password);
  if (OWNER.uid) for (const path of [dir, passwordFile]) chownSync(path, OWNER.uid, OWNER.gid);
  const options = { ...OWNER, cwd: dir, stdio: "ignore" };
  const setUp = [
    "-D",
    data,
    "-U",
    "backline",
    "-A",
    "scram-sha-256",
    "--pwfile",
    passwordFile,
    "-E",
    "UTF8",
    "--no-locale",
    "--no-sync",
  ];
  execFileSync(join(bin, "initdb"), setUp, options);

  const urlOf = (database) => `postgres://backline:${password}@127.0.0.1:${port}/${database}`;
  async function query(database, text) {
    const client = new pg.Client(urlOf(database)).on("error", () => {});
    await client.connect();
    return (await client.query(text).finally(() => client.end())).rows;
  }
  const launch = () => spawn(join(bin, "postgres"), ["-D", data, "-p", port, "-h", "127.0.0.1", "-k", ""], options);
  const server = await supervised(launch, () => query("postgres", "select"), "SIGQUIT");
  return {
    ...server,
    query,
    create: (name) => query("postgres", `create database ${name}`).then(() => urlOf(name)),
    close: () => server.stop().then(() => rmSync(dir, { recursive: true })),
  };
}

/** It keeps nothing on disk, so a restart loses everything. */
export async function startRedis() {
  const { cacheDir, PATH: searchPath } = await readEnvironment(".");
  const program = await findRedis({ cacheDir, searchPath, onProgress: console.error });
  const [port, password] = [await freePort(), randomUUID()];
  const url = `redis://:${password}@127.0.0.1:${port}`;
  async function send(command) {
    const client = new Redis(url, { lazyConnect: true, retryStrategy: null }).on("error", () => {});
    await client.connect();
    await client.call(command).finally(() => client.disconnect());
  }
  const settings = ["--port", port, "--bind", "127.0.0.1", "--requirepass", password, "--save", ""];
  const launch = () => spawn("/usr/bin/env", [...envArguments(program), ...settings], { stdio: "ignore" });
  const server = await supervised(launch, () => send("ping"), "SIGKILL");
  return { ...server, url, flush: () => send("flushall"), close: server.stop };
}
