import type { Redis } from "ioredis";
import { createFaults } from "../../../queues/faults.ts";
import type { Lines } from "../../../queues/lines.ts";

/** What processes agree on through Redis. There are no rate limits, so a turn is always free. */
export function createRedis() {
  const values = new Map<string, { value: string; until: number }>();
  const places = new Map<string, Map<number, number>>();

  const leftMs = (key: string) => Math.max(0, (values.get(key)?.until ?? 0) - Date.now());
  const commands = {
    get: async (key: string) => (leftMs(key) > 0 ? values.get(key)?.value : null),
    set: async (key: string, value: string, _px: "PX", ms: number) =>
      values.set(key, { value, until: Date.now() + ms }),
    del: async (key: string) => values.delete(key),
  };

  function stay(key: string, number: number, forMs: number) {
    const line = places.get(key) ?? new Map<number, number>();
    places.set(key, line.set(number, Date.now() + forMs));
    for (const [other, until] of line) if (until <= Date.now()) line.delete(other);
    return [...line.keys()];
  }
  const lines: Lines = {
    join: async (key, number, forMs) => stay(key, number, forMs).filter((other) => other < number).length,
    leave: async (key, number) => stay(key, number, 0).length,
  };

  return {
    lines,
    faults: createFaults(commands as unknown as Redis, "backline"),
    pacing: {
      take: async () => 0,
      waitBehind: async () => 0,
      hold: (key: string, ms: number) => commands.set(key, "", "PX", Math.max(ms, leftMs(key))),
      heldFor: async (key: string) => leftMs(key),
    },
    forget() {
      values.clear();
      places.clear();
    },
  };
}
