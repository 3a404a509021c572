import { connect } from "node:net";
import { setTimeout } from "node:timers/promises";
import { connect as connectWithTls } from "node:tls";
import { AbstractConnector, Redis, type RedisOptions } from "ioredis";
import { SetupError } from "../common/errors.ts";
import { HASH_TAG } from "../work/prefix.ts";

// All of Backline's keys are in one slot, so a plain client that follows that slot's primary is enough. ioredis's own
// Cluster and BullMQ each reconnect the other's connections, which can leave workers idle for good after an outage.

const NODE_ANSWERS_WITHIN_MS = 3_000;
const LOOK_AGAIN_AFTER_MS = 500;
/** The command was not run, because the slot is elsewhere or nowhere. */
const WRONG_NODE = /^(MOVED|CLUSTERDOWN|READONLY|UNBLOCKED)\b/;
const RECONNECT_AND_RESEND = 2;

type Address = Pick<RedisOptions, "host" | "port">;

/** The options that make a client of one node into a client of its cluster. */
export async function clusterOptions(
  seed: RedisOptions,
): Promise<Pick<RedisOptions, "Connector" | "reconnectOnError">> {
  const { host, port, tls, family } = seed;
  let others: Address[] = [];

  async function findPrimary(): Promise<Address | undefined> {
    for (const address of [{ host, port }, ...others]) {
      const view = await clusterSeenBy({ ...seed, ...address }).catch(() => undefined);
      if (!view?.primary) continue;
      others = view.nodes;
      return view.primary;
    }
    return undefined;
  }

  class PrimaryConnector extends AbstractConnector {
    constructor() {
      super(NODE_ANSWERS_WITHIN_MS);
    }

    // It waits out an outage, because a connector that throws ends its client.
    async connect(): ReturnType<AbstractConnector["connect"]> {
      for (this.connecting = true; this.connecting; await setTimeout(LOOK_AGAIN_AFTER_MS)) {
        const primary = await findPrimary();
        if (!primary || !this.connecting) continue;
        const target = { host: primary.host, port: Number(primary.port), family };
        this.stream = typeof tls === "object" ? connectWithTls({ ...target, ...tls }) : connect(target);
        return this.stream.once("error", (error) => {
          this.firstError = error;
        });
      }
      throw new Error("Connection is closed.");
    }
  }

  if (!(await findPrimary()))
    throw new SetupError(
      "The Redis cluster at REDIS_URL is down. Check that every slot has a primary that is running.",
    );
  return {
    Connector: PrimaryConnector,
    reconnectOnError: ({ message }) => WRONG_NODE.test(message) && RECONNECT_AND_RESEND,
  };
}

/** Nothing while that node takes the cluster to be down. */
async function clusterSeenBy(
  node: RedisOptions,
): Promise<{ primary: Address | undefined; nodes: Address[] } | undefined> {
  const patience = { connectTimeout: NODE_ANSWERS_WITHIN_MS, commandTimeout: NODE_ANSWERS_WITHIN_MS };
  const redis = new Redis({ ...node, ...patience, retryStrategy: () => null, lazyConnect: true }).on("error", () => {});
  try {
    await redis.connect();
    if (!(await redis.cluster("INFO")).includes("cluster_state:ok")) return undefined;
    const [slot, ranges] = await Promise.all([redis.cluster("KEYSLOT", HASH_TAG), redis.cluster("SLOTS")]);
    const shards = ranges.map(([first, last, ...members]) => ({
      isOurs: first <= slot && slot <= last,
      // A node that does not know its own address gives none.
      members: members.map(([host, port]) => ({ host: host || node.host, port })),
    }));
    return {
      primary: shards.find(({ isOurs }) => isOurs)?.members[0],
      nodes: shards.flatMap(({ members }) => members),
    };
  } finally {
    redis.disconnect();
  }
}
