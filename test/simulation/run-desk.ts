import type { Desk } from "../../src/desk/desk.ts";
import { MONEY_STORIES, STORIES } from "./cases.ts";
import { checkMessages } from "./checks/messages.ts";
import { checkMoney } from "./checks/money.ts";
import { groupBy } from "./checks/seen.ts";
import { checkSpend } from "./checks/spend.ts";
import { SECOND } from "./clock.ts";
import { startCluster } from "./cluster.ts";
import { planFaults } from "./faults.ts";
import { createPeople } from "./people.ts";
import { limitsFor } from "./settings.ts";
import { slackApp } from "./slack-app.ts";
import { createWorkspace } from "./stand-ins/slack.ts";
import { createWorld } from "./world.ts";

const TICKET_EVERY_MS = 3 * SECOND;
/** Many times what a ticket takes, so only work that goes round for ever meets it. */
const MAX_STEPS_PER_TICKET = 5_000;

export interface DeskRun {
  seed: number;
  tickets: number;
  /** Of each kind. */
  faults: number;
  /** Every ticket asks for a refund, a credit or a cancellation, and every fault strikes while one is carried out. */
  onlyMoney: boolean;
}

/** One desk from its first ticket until nothing more is due, and then the checks. */
export async function runDesk(
  { seed, tickets, faults: ofEachKind, onlyMoney }: DeskRun,
  desk: Desk,
  print?: (line: string) => void,
) {
  const world = createWorld(seed, print);
  const { random, clock, violated } = world;
  const busyMs = tickets * TICKET_EVERY_MS;
  // The last faults need traffic after them to strike.
  const faults = planFaults(world, { ofEachKind, withinMs: busyMs * 0.8, onlyMoney });
  const workspace = createWorkspace(world, (message) => people.notice(message));
  const cluster = startCluster(world, faults, desk, limitsFor(seed, tickets), workspace);
  const app = slackApp(world, faults, cluster);
  const people = createPeople(world, app, cluster.billing.openAccount);

  for (let made = 0; made < tickets; made++)
    clock.after(random.between(0, busyMs), () =>
      people.postTicket(random.weighted(onlyMoney ? MONEY_STORIES : STORIES)),
    );
  if (!(await clock.runOut(tickets * MAX_STEPS_PER_TICKET))) violated("broken", "The desk never came to rest.");

  const own = [...workspace.messages.values()].filter(({ bot_id }) => bot_id);
  const shown = groupBy(own, ({ metadata }) => metadata?.event_payload.key ?? "");
  const seen = { ...cluster, ...app, posts: people.posts, shown, violated };
  for (const check of [checkMessages, checkMoney, checkSpend]) check(seen);
  return { seed, hash: world.traceHash(), counts: world.counts, violations: world.violations };
}
