import { SetupError } from "../../common/errors.ts";
import { cachedRedis } from "./cached-redis.ts";
import { fetchWithApt } from "./fetch-with-apt.ts";
import { installAdvice } from "./install-advice.ts";
import { installWithBrew } from "./install-with-brew.ts";
import { findOnPath } from "./programs.ts";
import { type RedisProgram, runs } from "./redis-program.ts";

export type { RedisProgram };

export type FindRedisOptions = {
  readonly cacheDir: string;
  /** Folders to look in, written like PATH. */
  readonly searchPath: string;
  /** Called only when Redis has to be fetched. */
  readonly onProgress: (line: string) => void;
  readonly platform?: NodeJS.Platform;
};

/** An installed Redis, else one fetched earlier, else a newly fetched one. */
export async function findRedis(options: FindRedisOptions): Promise<RedisProgram> {
  const { cacheDir, searchPath, platform = process.platform } = options;
  const found = (await installedRedis(searchPath)) ?? (await cachedRedis(cacheDir));
  if (found) return found;

  const advice = await installAdvice(platform, searchPath);
  const fetched = await fetchRedis({ ...options, platform }).catch((error: unknown) => {
    const reason = error instanceof Error ? error.message : String(error);
    throw new SetupError(`Backline needs Redis and could not fetch it:\n${reason}\n\n${advice}`, { cause: error });
  });
  if (!fetched) throw new SetupError(`Backline needs Redis and found none. ${advice}`);
  return fetched;
}

export async function installedRedis(searchPath: string): Promise<RedisProgram | undefined> {
  for (const name of ["redis-server", "valkey-server"]) {
    const path = await findOnPath(name, searchPath);
    if (path && (await runs({ path }))) return { path };
  }
  return undefined;
}

/** Undefined where we know no way to get Redis without root. */
async function fetchRedis(options: Required<FindRedisOptions>): Promise<RedisProgram | undefined> {
  const { cacheDir, searchPath, onProgress, platform } = options;
  const [aptGet, dpkgDeb, brew] = await Promise.all(
    ["apt-get", "dpkg-deb", "brew"].map((name) => findOnPath(name, searchPath)),
  );

  if (platform === "linux" && aptGet && dpkgDeb) {
    onProgress(`Fetching Redis with apt into ${cacheDir}. This happens once and installs nothing on the system.`);
    return fetchWithApt({ aptGet, dpkgDeb }, cacheDir);
  }
  if (platform === "darwin" && brew) {
    onProgress("Installing Redis with Homebrew. This happens once and may take a few minutes.");
    return installWithBrew(brew);
  }
  return undefined;
}
