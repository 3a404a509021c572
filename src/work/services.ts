import type { RunContext } from "../agents/loop.ts";
import type { Team } from "../agents/team.ts";
import type { Blackboard } from "../blackboard/blackboard.ts";
import type { Log } from "../common/log.ts";
import type { FileHost } from "../slack/file-host.ts";
import type { Db } from "../store/database.ts";
import type { Terms, Tickets } from "./tickets.ts";

export interface Services {
  db: Db;
  /** Tells this database's idempotency keys from any other's. */
  installation: string;
  lane: string;
  terms: Terms;
  tickets: Tickets;
  blackboard: Blackboard;
  /** The desk's team, with the articles learned up to this moment. */
  team(): Promise<Team>;
  engines: RunContext["engines"];
  /** Absent without Slack. */
  files?: FileHost | undefined;
  /** While it is, jobs leave their work owed, and the sweeper keeps offering it. */
  isPaused(): Promise<boolean>;
  log: Log;
}
