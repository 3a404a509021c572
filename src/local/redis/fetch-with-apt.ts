import { chmod, mkdir, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { addToCache } from "./cached-redis.ts";
import { run } from "./programs.ts";
import type { RedisProgram } from "./redis-program.ts";

export type AptTools = { readonly aptGet: string; readonly dpkgDeb: string };

/** The server is a symlink into redis-tools, so that package is needed even where it is installed. */
const REDIS_PACKAGES = ["redis-server", "redis-tools"];
const STEP_TIMEOUT_MS = 180_000;

/** These hooks tend the system's own package caches, which a private update must leave alone. */
const WITHOUT_UPDATE_HOOKS = ["Pre-Invoke", "Post-Invoke", "Post-Invoke-Success"]
  .map((hook) => `#clear APT::Update::${hook};\n`)
  .join("");

/** Unpacks the distribution's own packages into `cacheDir`. Needs no root and installs nothing. */
export async function fetchWithApt(tools: AptTools, cacheDir: string): Promise<RedisProgram> {
  const workspace = await mkdtemp(join(tmpdir(), "backline-apt-"));
  try {
    const archives = await downloadPackages(tools.aptGet, workspace);
    return await addToCache(cacheDir, async (root) => {
      for (const archive of archives) await run(tools.dpkgDeb, ["-x", archive, root], { timeoutMs: STEP_TIMEOUT_MS });
    });
  } finally {
    await rm(workspace, { recursive: true, force: true });
  }
}

async function downloadPackages(aptGet: string, workspace: string): Promise<string[]> {
  const lists = join(workspace, "lists");
  const cache = join(workspace, "cache");
  const config = join(workspace, "apt.conf");
  // Under root, apt downloads as a user of its own, who has to reach these folders.
  await chmod(workspace, 0o755);
  await mkdir(join(lists, "partial"), { recursive: true });
  await mkdir(join(cache, "archives", "partial"), { recursive: true });
  await writeFile(config, WITHOUT_UPDATE_HOOKS);

  const settings = [`Dir::State::Lists=${lists}`, `Dir::Cache=${cache}`, "Acquire::Languages=none"];
  const options = ["-q", "-c", config, ...settings.flatMap((setting) => ["-o", setting])];
  const apt = (...args: string[]): Promise<string> =>
    run(aptGet, [...options, ...args], { cwd: workspace, timeoutMs: STEP_TIMEOUT_MS });

  // One dead third-party source fails the update, yet the lists we need may have arrived.
  const updateFailure = await apt("update").then(
    () => undefined,
    (error: unknown) => error,
  );
  const plan = await apt("--simulate", "--no-install-recommends", "install", ...REDIS_PACKAGES).catch((error) => {
    throw updateFailure ?? error;
  });
  await apt("download", ...new Set([...REDIS_PACKAGES, ...packagesToInstall(plan)]));

  return (await readdir(workspace)).filter((name) => name.endsWith(".deb")).map((name) => join(workspace, name));
}

/** The "Inst" lines of a simulation are never translated. */
function packagesToInstall(plan: string): string[] {
  return plan.match(/(?<=^Inst )\S+/gm) ?? [];
}
