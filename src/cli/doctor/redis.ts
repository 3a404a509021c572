import pTimeout from "p-timeout";
import { SetupError } from "../../common/errors.ts";
import { cachedRedis } from "../../local/redis/cached-redis.ts";
import { installedRedis } from "../../local/redis/find-redis.ts";
import { installAdvice } from "../../local/redis/install-advice.ts";
import { withCleanup } from "../cleanup.ts";
import type { Environment } from "../environment.ts";
import { connectRedis, redisRefusal } from "../redis-connection.ts";
import { failure, noted, ok, PATIENCE_MS, type Verdict, warning } from "./finding.ts";

/** The oldest that BullMQ runs on. */
const OLDEST_MAJOR = 5;

export async function checkRedis({ REDIS_URL: url, PATH: searchPath, cacheDir }: Environment): Promise<Verdict[]> {
  if (url) return verdictsOn(await infoFrom(url));

  const program = (await installedRedis(searchPath)) ?? (await cachedRedis(cacheDir));
  if (program) return [ok(`With no REDIS_URL, Backline starts its own from ${program.path}.`)];
  const advice = await installAdvice(process.platform, searchPath);
  return [noted(`There is none yet. The first run fetches one where apt or Homebrew can. ${advice}`)];
}

/** INFO, because hosted services often forbid CONFIG. */
function infoFrom(url: string): Promise<string> {
  return withCleanup((defer) => {
    const asking = connectRedis(url, defer).then((redis) => redis.info());
    return pTimeout(asking, { milliseconds: PATIENCE_MS }).catch((cause) => {
      throw cause instanceof SetupError ? cause : redisRefusal(cause);
    });
  });
}

function verdictsOn(info: string): Verdict[] {
  const field = (name: string): string | undefined => new RegExp(`^${name}:(\\S+)`, "m").exec(info)?.[1];
  const [version = "", policy] = [field("redis_version"), field("maxmemory_policy")];
  const mend = "Set maxmemory-policy to noeviction, in redis.conf or with your provider.";
  const faults = [
    Number.parseInt(version, 10) < OLDEST_MAJOR && failure(`Redis ${version} is too old. Use 6.2 or later.`),
    field("role") === "slave" && failure("REDIS_URL names a replica, which cannot be written to. Name the primary."),
    !policy && warning(`This Redis does not tell its eviction policy. ${mend}`),
    policy && policy !== "noeviction" && failure(`With the policy ${policy}, Redis may drop queued work. ${mend}`),
  ].flatMap((fault) => fault || []);
  const mode = field("cluster_enabled") === "1" ? " in cluster mode" : "";
  return faults.length > 0 ? faults : [ok(`Redis ${version} answers${mode}, and evicts nothing.`)];
}
