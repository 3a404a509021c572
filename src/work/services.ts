import type { Bus } from "../../queues/bus.ts";
import type { Pacing } from "../../queues/pacing.ts";
import type { RunContext } from "../agents/loop.ts";
import type { Team } from "../agents/team.ts";
import type { Blackboard } from "../blackboard/blackboard.ts";
import type { Log } from "../common/log.ts";
import type { FileHost } from "../slack/file-host.ts";
import type { Db } from "../store/database.ts";
import type { DeskState } from "../store/desk-state.ts";
import type { Terms, Tickets } from "./tickets.ts";

export interface Services {
  db: Db;
  /** Tells this database's idempotency keys from any other's. */
  installation: string;
  lane: string;
  terms: Terms;
  tickets: Tickets;
  blackboard: Blackboard;
  bus: Bus;
  pacing: Pacing;
  /** The desk's team, with the articles learned up to that state, or up to this moment. */
  team(desk?: DeskState): Promise<Team>;
  engines: RunContext["engines"];
  /** Absent without Slack. */
  files?: FileHost | undefined;
  /** While the desk is paused, jobs leave their work owed, and the sweeper keeps offering it. */
  deskState(): Promise<DeskState>;
  isRedisUp(): boolean;
  tellOperator(problem: string): Promise<void>;
  log: Log;
}
