import type { Redis } from "ioredis";
import { LRUCache } from "lru-cache";
import type { Bus } from "../../queues/bus.ts";
import { createBus } from "../../queues/bus.ts";
import { createFaults, type Faults } from "../../queues/faults.ts";
import { createLines, type Lines } from "../../queues/lines.ts";
import type { Pacing } from "../../queues/pacing.ts";
import { createPacing } from "../../queues/pacing.ts";
import type { RunContext } from "../agents/loop.ts";
import type { Team } from "../agents/team.ts";
import type { Blackboard } from "../blackboard/blackboard.ts";
import { createBlackboard } from "../blackboard/blackboard.ts";
import { NotYet } from "../common/errors.ts";
import type { Log } from "../common/log.ts";
import type { ShadowSettings } from "../compare/shadow.ts";
import { readThread } from "../slack/catch-up.ts";
import type { Slack } from "../slack/delivery.ts";
import type { FileHost } from "../slack/file-host.ts";
import type { Db } from "../store/database.ts";
import { installationId } from "../store/database.ts";
import type { DeskState } from "../store/desk-state.ts";
import { deskStateReader } from "../store/desk-state.ts";
import type { ThreadMessage } from "../ticket/commands.ts";
import type { SlackThread } from "../ticket/intake/index.ts";
import { refOf } from "../ticket/views/index.ts";
import { type DiskWatch, watchDisk } from "./disk.ts";
import type { IncidentSettings } from "./incidents.ts";
import { withLearnedArticles } from "./learning.ts";
import { createMemory, type Memory } from "./memory/memory.ts";
import { operatorLine } from "./operator.ts";
import { redisPrefix } from "./prefix.ts";
import { createTickets, type Terms, type Tickets } from "./tickets.ts";
import { TIMINGS, type Timings } from "./timings.ts";

const QUEUE_FAULT_LOGGED_EVERY_MS = 10_000;

export interface Services {
  db: Db;
  /** Tells this database's idempotency keys from any other's. */
  installation: string;
  lane: string;
  terms: Terms;
  incidents: IncidentSettings;
  timings: Timings;
  tickets: Tickets;
  blackboard: Blackboard;
  bus: Bus;
  pacing: Pacing;
  lines: Lines;
  faults: Faults;
  memory: Memory;
  /** The desk's team, with the articles learned up to that state, or up to this moment. */
  team(desk?: DeskState): Promise<Team>;
  engines: RunContext["engines"];
  /** Absent without Slack. */
  files?: FileHost | undefined;
  /** Gives nothing when Slack refuses for good. Absent without Slack. */
  readThread?: ((thread: SlackThread) => Promise<ThreadMessage[] | undefined>) | undefined;
  /** While the desk is paused, jobs leave their work owed, and the sweeper keeps offering it. */
  deskState(): Promise<DeskState>;
  isRedisUp(): boolean;
  disk: DiskWatch;
  tellOperator(problem: string, topic?: string): Promise<void>;
  log: Log;
}

export interface ServicesOptions extends Pick<Services, "db" | "lane" | "terms" | "incidents" | "engines" | "log"> {
  redis: Redis;
  team: Team;
  shadow: ShadowSettings;
  /** Without it, nothing is posted and nothing can be paused. */
  slack: Slack | undefined;
  operatorChannel: string | undefined;
  timings?: Timings | undefined;
}

/** All that a process needs to take tickets in and change them. It works on none until `startWorkers`. */
export async function openServices(options: ServicesOptions): Promise<Services> {
  const { db, redis, lane, terms, shadow, slack, team, engines, log, timings = TIMINGS } = options;
  const installation = await installationId(db);
  const prefix = await redisPrefix(redis, installation);
  const isRedisUp = (): boolean => redis.status === "ready";
  const blackboard = createBlackboard(redis, prefix);
  const pacing = createPacing(redis, prefix);
  const disk = watchDisk(log);
  const failedLately = new LRUCache<string, true>({ max: 100, ttl: QUEUE_FAULT_LOGGED_EVERY_MS });
  const bus = createBus({
    redis,
    prefix: `${prefix}:${lane}`,
    backoff: timings.backoff,
    onError(error, { queue, ticketId }) {
      // Each queue repeats a lost connection, which the client's owner reports once.
      if (error instanceof NotYet || !isRedisUp()) return;
      disk.notice(error);
      // A worker that Redis refuses asks again at once.
      if (ticketId === undefined) {
        if (failedLately.has(queue)) return;
        failedLately.set(queue, true);
      }
      log.warn({ error, queue, ticket: ticketId && refOf(ticketId) }, "A job failed, and will be tried again");
    },
  });
  const readDeskState = deskStateReader(db);
  const teamWith = withLearnedArticles(team, db, log);

  return {
    db,
    installation,
    lane,
    terms,
    incidents: options.incidents,
    timings,
    bus,
    pacing,
    lines: createLines(redis, prefix),
    faults: createFaults(redis, prefix),
    blackboard,
    memory: createMemory(db),
    engines,
    files: slack?.files,
    readThread: slack && ((thread) => readThread(slack, thread)),
    log,
    isRedisUp,
    disk,
    tickets: createTickets({ db, bus, blackboard, lane, terms, shadow, timings, log }),
    team: async (desk) => teamWith((desk ?? (await readDeskState())).articles),
    deskState: slack ? readDeskState : async () => ({ ...(await readDeskState()), paused: false }),
    tellOperator: operatorLine(pacing, log, slack, options.operatorChannel),
  };
}
