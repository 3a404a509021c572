import type { RunContext } from "../agents/loop.ts";
import type { Team } from "../agents/team.ts";
import type { Blackboard } from "../blackboard/blackboard.ts";
import type { Log } from "../common/log.ts";
import type { Db } from "../store/database.ts";
import type { Tickets } from "./tickets.ts";

export interface Services {
  db: Db;
  tickets: Tickets;
  blackboard: Blackboard;
  team: Team;
  engines: RunContext["engines"];
  log: Log;
}
