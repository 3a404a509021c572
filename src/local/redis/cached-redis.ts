import { mkdir, mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { delimiter, join, resolve } from "node:path";
import { errorCode } from "../../common/errors.ts";
import { checkRuns, type RedisProgram, runs } from "./redis-program.ts";

/** The copy fetched earlier, unless it has stopped working, as it may after a system upgrade. */
export async function cachedRedis(cacheDir: string): Promise<RedisProgram | undefined> {
  const program = await programUnder(homeIn(cacheDir));
  return (await runs(program)) ? program : undefined;
}

/** Only a whole, working copy is renamed into place, so a second process or an interruption does no harm. */
export async function addToCache(cacheDir: string, unpackInto: (root: string) => Promise<void>): Promise<RedisProgram> {
  const home = homeIn(cacheDir);
  await mkdir(cacheDir, { recursive: true });
  const staging = await mkdtemp(`${home}.partial-`);
  try {
    const fresh = join(staging, "fresh");
    await mkdir(fresh);
    await unpackInto(fresh);
    await checkRuns(await programUnder(fresh));

    const placed = await tryRename(fresh, home);
    if (!placed && !(await cachedRedis(cacheDir))) {
      await tryRename(home, join(staging, "broken"));
      await tryRename(fresh, home);
    }
    return await programUnder(home);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

function homeIn(cacheDir: string): string {
  return resolve(cacheDir, `redis-${process.arch}`);
}

async function programUnder(root: string): Promise<RedisProgram> {
  const libraryFolders: string[] = [];
  for (const lib of [join(root, "usr", "lib"), join(root, "lib")]) {
    const names = await readdir(lib).catch(() => []);
    const perArchitecture = names.filter((name) => name.includes("-linux-"));
    libraryFolders.push(...perArchitecture.map((name) => join(lib, name)), lib);
  }
  return { path: join(root, "usr", "bin", "redis-server"), libraryPath: libraryFolders.join(delimiter) };
}

/** False when the target is taken or the source is gone, which is how losing a race looks. */
async function tryRename(from: string, to: string): Promise<boolean> {
  try {
    await rename(from, to);
    return true;
  } catch (error) {
    if (["ENOTEMPTY", "EEXIST", "ENOENT"].includes(errorCode(error) ?? "")) return false;
    throw error;
  }
}
