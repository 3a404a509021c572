import { createHash } from "node:crypto";
import { virtualClock } from "./clock.ts";
import { seeded } from "./random.ts";

export type World = ReturnType<typeof createWorld>;

export interface Violation {
  kind: "lost" | "doubled" | "overspent" | "unapproved" | "misreported" | "broken";
  detail: string;
}

/** What every part of one desk's run shares. `print` hears each line of the trace. */
export function createWorld(seed: number, print?: (line: string) => void) {
  const random = seeded(seed);
  const clock = virtualClock(random);
  const hash = createHash("sha256");
  const counts: Record<string, number> = {};
  const violations: Violation[] = [];

  return {
    random,
    clock,
    counts,
    violations,
    count(what: string) {
      counts[what] = (counts[what] ?? 0) + 1;
    },
    trace(what: string) {
      hash.update(`${Date.now()} ${what}`);
      print?.(`${new Date().toISOString()} ${what}`);
    },
    traceHash: () => hash.digest("hex"),
    violated: (kind: Violation["kind"], detail: string) => void violations.push({ kind, detail }),
  };
}
