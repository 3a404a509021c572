import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, readdir } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { PACKAGE_DIR } from "../../src/common/package.ts";
import { openFolderLock } from "../../src/local/folder-lock.ts";
import { scratchFolder } from "../support/scratch.ts";

const LONG_NAME = "a-long-folder-name-".repeat(10);

/** Tells its name to whoever connects. */
async function contender(dir: string, name = "someone") {
  const lock = await openFolderLock(dir);
  onTestFinished(lock.close);
  const tryToOwn = () => lock.tryToOwn(createServer((socket) => socket.on("error", () => {}).end(name)));
  return { tryToOwn, close: lock.close };
}

async function ownerSeenBy({ tryToOwn }: Awaited<ReturnType<typeof contender>>) {
  const socket = await tryToOwn();
  return socket ? text(connect(socket)) : "itself";
}

test("a second contender is sent to the owner, and owns the folder once that lets go", async () => {
  const dir = await scratchFolder();
  const [first, second] = [await contender(dir, "first"), await contender(dir)];

  expect(await ownerSeenBy(first)).toBe("itself");
  expect(await ownerSeenBy(second)).toBe("first");
  await first.close();
  expect(await ownerSeenBy(second)).toBe("itself");
});

test("of several contenders at once, at most one owns the folder, and those that lose hold nothing", async () => {
  const dir = await scratchFolder();

  for (let round = 0; round < 30; round++) {
    const contenders = await Promise.all(Array.from({ length: 2 + (round % 5) }, () => contender(dir)));
    const rivals = await Promise.all(contenders.map(({ tryToOwn }) => tryToOwn()));

    const owners = rivals.filter((rival) => rival === undefined);
    expect(owners.length).toBeLessThanOrEqual(1);
    expect(await readdir(join(dir, "owners"))).toHaveLength(owners.length);
    await Promise.all(contenders.map(({ close }) => close()));
  }
});

test("the lock of a process that was killed is taken", async () => {
  const dir = await scratchFolder();
  const script = `
    import { createServer } from "node:net";
    import { openFolderLock } from "./dist/src/local/folder-lock.js";
    await (await openFolderLock(process.argv[1])).tryToOwn(createServer((socket) => socket.on("error", () => {}).end("child")));
    console.log("owned");`;
  const env = { TMPDIR: dir };
  const child = spawn(process.execPath, ["--input-type=module", "-e", script, dir], { cwd: PACKAGE_DIR, env });
  onTestFinished(() => void child.kill("SIGKILL"));
  await once(child.stdout, "data");
  const heir = await contender(dir);
  expect(await ownerSeenBy(heir)).toBe("child");

  child.kill("SIGKILL");
  await once(child, "exit");

  expect(await ownerSeenBy(heir)).toBe("itself");
  expect(await readdir(join(dir, "owners"))).toHaveLength(1);
});

test.each([
  ["short", "tmp"],
  ["too long as well", LONG_NAME],
])("folders too deep for a socket's path each have their own lock, when TMPDIR is %s", async (_, tmpName) => {
  const root = await scratchFolder();
  const [one, other, tmp] = [join(root, LONG_NAME, "one"), join(root, LONG_NAME, "other"), join(root, tmpName)];
  await mkdir(tmp);
  vi.stubEnv("TMPDIR", tmp);
  onTestFinished(() => void vi.unstubAllEnvs());

  expect(await ownerSeenBy(await contender(one, "first"))).toBe("itself");
  expect(await ownerSeenBy(await contender(one))).toBe("first");
  expect(await ownerSeenBy(await contender(other))).toBe("itself");
});
