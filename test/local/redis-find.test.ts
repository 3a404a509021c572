import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { SetupError } from "../../src/common/errors.ts";
import { findRedis, type RedisProgram } from "../../src/local/redis/find-redis.ts";

const WORKS = "echo 'Redis server v=7.0.15'";
const BROKEN = "echo 'error while loading shared libraries: liblua5.1.so.0' >&2; exit 127";

let scratch: string;
let progress: string[];

beforeEach(async () => {
  scratch = await mkdtemp(join(tmpdir(), "find-redis-"));
  progress = [];
});
afterEach(() => rm(scratch, { recursive: true, force: true }));

function find(platform: NodeJS.Platform = "linux"): Promise<RedisProgram> {
  const onProgress = (line: string): number => progress.push(line);
  return findRedis({ cacheDir: join(scratch, "cache"), searchPath: join(scratch, "bin"), onProgress, platform });
}

async function program(name: string, body: string): Promise<string> {
  const path = join(scratch, name);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return path;
}

/** An apt whose Redis needs a Lua library, and runs only when told where that was unpacked. */
async function fakeApt({ update = "true", plan = "echo 'Inst liblua5.1-0 (5.1.5)'", server = "" } = {}): Promise<void> {
  const packaged = await program("packaged", server || `test -f "\${LD_LIBRARY_PATH%%:*}/liblua5.1-0.deb"`);
  await program(
    "bin/apt-get",
    `echo "$*" >> '${scratch}/apt.log'
    case " $* " in
      *" update "*) ${update} ;;
      *" --simulate "*) ${plan} ;;
      *) while [ "$1" != download ]; do shift; done; shift; for name; do : > "$name.deb"; done ;;
    esac`,
  );
  await program(
    "bin/dpkg-deb",
    `mkdir -p "$3/usr/bin" "$3/usr/lib/aarch64-linux-gnu"
    cp "$2" "$3/usr/lib/aarch64-linux-gnu"
    cp '${packaged}' "$3/usr/bin/redis-server"`,
  );
}

async function failure(platform?: NodeJS.Platform): Promise<string> {
  const error = await find(platform).catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(SetupError);
  return String(error);
}

test.each(["redis-server", "valkey-server"])("an installed %s is used without fetching", async (name) => {
  await fakeApt();
  const path = await program(`bin/${name}`, WORKS);

  expect(await find()).toEqual({ path });
  expect(progress).toEqual([]);
});

test("an installed server that does not run is passed over", async () => {
  await program("bin/redis-server", BROKEN);
  const path = await program("bin/valkey-server", WORKS);

  expect(await find()).toEqual({ path });
});

test("apt fetches Redis once, with whatever it says is missing, using private folders", async () => {
  await fakeApt();

  const first = await find();

  expect(await find()).toEqual(first);
  expect(progress).toHaveLength(1);
  const calls = (await readFile(join(scratch, "apt.log"), "utf8")).trim().split("\n");
  expect(calls.at(-1)).toMatch(/download redis-server redis-tools liblua5.1-0$/);
  for (const call of calls) expect(call).toMatch(/Dir::State::Lists=.*Dir::Cache=/);
});

test("fetches that race end up sharing one copy", async () => {
  await fakeApt();

  const programs = await Promise.all([find(), find(), find()]);

  expect(new Set(programs.map(({ path }) => path)).size).toBe(1);
  expect(await readdir(join(scratch, "cache"))).toHaveLength(1);
});

test("a cached copy that has stopped working is replaced", async () => {
  await fakeApt();
  const { path } = await find();
  await writeFile(path, `#!/bin/sh\n${BROKEN}\n`);

  expect(await find()).toMatchObject({ path });
  expect(await readFile(path, "utf8")).not.toContain(BROKEN);
});

test("one dead package source does not stop the fetch", async () => {
  await fakeApt({ update: "exit 100" });

  await expect(find()).resolves.toBeDefined();
});

test("without a network, the error gives apt's reason and the ways out", async () => {
  await fakeApt({ update: "echo 'Temporary failure resolving' >&2; exit 100", plan: "exit 100" });

  expect(await failure()).toMatch(/Temporary failure resolving.*apt-get install redis-server.*REDIS_URL/s);
});

test("a fetched server that does not run stays out of the cache", async () => {
  await fakeApt({ server: BROKEN });

  expect(await failure()).toContain("liblua5.1.so.0");
  expect(await readdir(join(scratch, "cache"))).toEqual([]);
});

test("macOS gets Redis from Homebrew", async () => {
  const keg = join(scratch, "keg");
  await program("bottle/bin/redis-server", WORKS);
  await program(
    "bin/brew",
    `if [ "$*" = "install redis" ]; then mv '${scratch}/bottle' '${keg}'; else echo '${keg}'; fi`,
  );

  expect(await find("darwin")).toEqual({ path: join(keg, "bin", "redis-server") });
});

test.each([
  ["darwin", "brew", "brew install redis"],
  ["darwin", "ls", "brew install redis"],
  ["linux", "dnf", "sudo dnf install valkey"],
  ["linux", "apk", "sudo apk add redis"],
  ["linux", "ls", "docker run"],
  ["win32", "ls", "wsl --install"],
] as const)("on %s with only %s, the advice is %s", async (platform, tool, command) => {
  await program(`bin/${tool}`, "exit 1");

  const message = await failure(platform);

  expect(message).toContain(command);
  expect(message).toContain("REDIS_URL");
});
