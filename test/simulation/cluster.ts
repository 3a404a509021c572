import type { Desk } from "../../src/desk/desk.ts";
import { TIMINGS } from "../../src/work/timings.ts";
import { type Backline, type Surroundings, startBackline } from "./backline.ts";
import { DAY, HOUR, SECOND } from "./clock.ts";
import type { Faults } from "./faults.ts";
import { createNetwork, type Mortal } from "./network.ts";
import type { SpendLimits } from "./settings.ts";
import { createBilling } from "./stand-ins/billing.ts";
import { createModel } from "./stand-ins/model.ts";
import { createQueue } from "./stand-ins/queue.ts";
import { createRedis } from "./stand-ins/redis.ts";
import type { Workspace } from "./stand-ins/slack.ts";
import { createStore } from "./stand-ins/store.ts";
import type { World } from "./world.ts";

const PROCESSES = 3;
/** Every approval has expired by then. All that is left is a daily look at each refund, for a month. */
const LASTS_MS = 3 * DAY;

export type Cluster = ReturnType<typeof startCluster>;

/** Backline's processes and the services that they share. One that crashes is replaced by one that remembers nothing. */
export function startCluster(world: World, faults: Faults, desk: Desk, limits: SpendLimits, workspace: Workspace) {
  const { random, clock } = world;
  const connect = createNetwork(world, faults);
  const redis = createRedis();
  const bus = createQueue(world, faults, anyProcess, redis.forget);
  const store = createStore(world, sweepAt);
  const [billing, model] = [createBilling(world), createModel(world)];
  const around: Surroundings = { desk, limits, workspace, redis, bus, store, billing, model };
  const processes = Array.from({ length: PROCESSES }, (_, slot) => start(slot, 0));
  const endsAt = Date.now() + LASTS_MS;
  const sweeps = new Set<number>();

  function start(slot: number, startingMs: number): Mortal & Backline {
    const life: Mortal = {
      isDead: false,
      stalledUntil: Date.now() + startingMs,
      crash() {
        life.isDead = true;
        processes[slot] = start(slot, random.between(SECOND, 5 * SECOND));
      },
      stall(ms) {
        life.stalledUntil = Date.now() + ms;
      },
    };
    return Object.assign(life, startBackline(world, around, connect(life)));
  }

  function anyProcess() {
    const awake = processes.filter(({ stalledUntil }) => stalledUntil <= Date.now());
    return random.pick(awake.length > 0 ? awake : processes);
  }

  /** The real sweeper looks every second. Leaving out the looks that would find nothing lets days pass quickly. */
  function sweepAt(due: number) {
    const { sweepEveryMs } = TIMINGS;
    const at = (Math.floor(Math.max(due, Date.now()) / sweepEveryMs) + 1) * sweepEveryMs;
    if (sweeps.has(at) || at > Math.max(endsAt, Date.now() + HOUR)) return;
    sweeps.add(at);
    clock.after(at - Date.now(), () => {
      sweeps.delete(at);
      const [hasDueTickets, incidents] = [store.hasDueTickets(), store.owedIncidents()];
      if (hasDueTickets) {
        const sweeper = anyProcess();
        clock.after(0, () => sweeper.sweep().catch(() => {}), sweeper);
      }
      for (const incidentId of incidents) void bus.send({ type: "incident", incidentId });
      if (hasDueTickets || incidents.length > 0) sweepAt(at);
    });
  }

  return {
    ...around,
    /** Hands something from Slack to any process. False when that fails or takes more than Slack's three seconds. */
    reach: (work: (backline: Backline) => Promise<void>) =>
      new Promise<boolean>((resolve) => {
        const process = anyProcess();
        const end = (isDone: boolean) => () => clock.after(1, () => resolve(isDone));
        clock.after(random.between(1, 50), () => work(process).then(end(true), end(false)), process);
        clock.after(3 * SECOND, () => resolve(false));
      }),
  };
}
