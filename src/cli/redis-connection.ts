import { isIP } from "node:net";
import { Redis, type RedisOptions } from "ioredis";
import { errorCode, SetupError } from "../common/errors.ts";
import type { Defer } from "./cleanup.ts";
import { clusterOptions } from "./redis-cluster.ts";

const OPTIONS = {
  // BullMQ's workers wait out an outage rather than fail.
  maxRetriesPerRequest: null,
  retryStrategy: (attempt) => Math.min(attempt * 100, 1_000),
  lazyConnect: true,
} satisfies RedisOptions;

/** Takes a URL or a socket's path. The server says whether it is one node of a cluster. */
export async function connectRedis(address: string, defer: Defer): Promise<Redis> {
  const node = await connected(new Redis(address, { ...OPTIONS, ...tlsFor(address) }), defer);
  // A plain Redis refuses the command.
  if (!(await node.cluster("INFO").catch(() => "")).includes("cluster_state:")) return node;

  node.disconnect();
  return connected(node.duplicate(await clusterOptions(node.options)), defer);
}

/** Hosts that share an address tell their customers apart by the server name, which ioredis does not send. */
function tlsFor(address: string): Pick<RedisOptions, "tls"> {
  if (!/^rediss:/i.test(address)) return {};
  const name = new URL(address).hostname.replace(/^\[|\]$/g, "");
  return { tls: isIP(name) ? {} : { servername: name } };
}

async function connected(node: Redis, defer: Defer): Promise<Redis> {
  defer(() => node.disconnect());
  let firstError: unknown;
  const note = (error: unknown): void => {
    firstError ??= error;
  };
  // A database number that does not exist is reported only as an event.
  await node.on("error", note).connect().catch(note);
  if (firstError) throw redisRefusal(firstError);
  return node;
}

export function redisRefusal(cause: unknown): SetupError {
  // Redis starts a refusal with its name, such as WRONGPASS, and may go on to quote the password.
  const why = errorCode(cause) ?? (cause instanceof Error && /^[A-Z]{3,}\b/.exec(cause.message)?.[0]);
  const advice = "Check its address, password and database number, and that a server with TLS has rediss://.";
  return new SetupError(`Cannot use the Redis at REDIS_URL (${why || "no answer"}). ${advice}`, { cause });
}
