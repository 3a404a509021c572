import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { SetupError } from "../../common/errors.ts";
import { envArguments, type RedisProgram } from "./redis-program.ts";

export type PrivateRedis = {
  readonly socketPath: string;
  /** Resolves once the server has ended and its folder is gone. Safe to call twice. */
  stop(): Promise<void>;
};

const FOLDER_PREFIX = "backline-redis-";
const SOCKET_NAME = "redis.sock";
/** The limit on macOS. Linux allows four more. */
const MAX_SOCKET_PATH_BYTES = 103;
const START_TIMEOUT_MS = 30_000;

/**
 * Takes a folder and a command. Runs the command until standard input closes, which the kernel sees to however the
 * parent ends, and then removes the folder. It ignores signals so that it always gets that far. Redis has nothing to
 * save, and KILL also ends one that is stuck in a script.
 */
const SUPERVISOR = `
trap '' HUP INT TERM PIPE
folder=$1; shift
exec 3<&0
"$@" 2>&1 3<&- & server=$!
{ read -r _ <&3; kill -KILL "$server"; } >/dev/null 2>&1 & watcher=$!
wait "$server"
kill -KILL "$watcher" 2>/dev/null
rm -rf -- "$folder"
`;

/** A Redis that only this user can reach, keeps nothing on disk and ends with this process. */
export async function startPrivateRedis(program: RedisProgram): Promise<PrivateRedis> {
  // Synchronous, so that no signal handler can exit between making the folder and starting its remover.
  const folder = mkdtempSync(folderPrefix());
  const socketPath = join(folder, SOCKET_NAME);
  const command = ["/usr/bin/env", ...envArguments(program), ...serverArguments(folder, socketPath)];
  // Its own process group: Ctrl-C reaches only the bot, which needs Redis while it drains.
  const supervisor = spawn("/bin/sh", ["-c", SUPERVISOR, "backline-redis", folder, ...command], { detached: true });
  const ended = new Promise<void>((done) => supervisor.once("exit", () => done()).once("error", () => done()));

  async function stop(): Promise<void> {
    supervisor.ref();
    supervisor.stdin.destroy();
    await ended;
    await rm(folder, { recursive: true, force: true });
  }

  try {
    await untilReady(supervisor, program);
  } catch (error) {
    await stop();
    throw error;
  }
  letParentExit(supervisor);
  return { socketPath, stop };
}

function folderPrefix(): string {
  const preferred = resolve(tmpdir(), FOLDER_PREFIX);
  const fits = Buffer.byteLength(join(`${preferred}XXXXXX`, SOCKET_NAME)) <= MAX_SOCKET_PATH_BYTES;
  return fits ? preferred : join("/tmp", FOLDER_PREFIX);
}

function serverArguments(folder: string, socketPath: string): string[] {
  const settings = {
    port: "0",
    unixsocket: socketPath,
    unixsocketperm: "700",
    dir: folder,
    save: "",
    appendonly: "no",
    "maxmemory-policy": "noeviction",
  };
  return Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value]);
}

function untilReady(supervisor: ChildProcessWithoutNullStreams, program: RedisProgram): Promise<void> {
  return new Promise((ready, reject) => {
    let output = "";
    const timer = setTimeout(() => fail(`was not ready after ${START_TIMEOUT_MS / 1000} seconds`), START_TIMEOUT_MS);

    function fail(what: string): void {
      clearTimeout(timer);
      const printed = output.trim() ? `It printed:\n${output.trim()}` : "It printed nothing.";
      reject(new SetupError(`${program.path} ${what}. ${printed}\n\nSet REDIS_URL to use another Redis instead.`));
    }

    function read(chunk: string): void {
      output += chunk;
      if (!/ready to accept connections/i.test(output)) return;
      clearTimeout(timer);
      // Keep draining the log: Redis would block on a full pipe.
      supervisor.stdout.off("data", read).resume();
      ready();
    }

    supervisor.stdout.setEncoding("utf8").on("data", read);
    supervisor.stderr.resume();
    supervisor.once("error", (error) => fail(`could not be started (${error.message})`));
    supervisor.once("close", () => fail("ended before it was ready"));
  });
}

function letParentExit(supervisor: ChildProcessWithoutNullStreams): void {
  supervisor.unref();
  for (const pipe of supervisor.stdio) if (pipe instanceof Socket) pipe.unref();
}
