import type { World } from "./world.ts";

/** Where a request goes. A `remedy` is a write to the journal that claims, starts or ends an action. */
const REQUESTS = ["database", "journal", "remedy", "slack", "post", "billing", "payment", "model"] as const;
export type Site = (typeof REQUESTS)[number] | "job" | "remedy job" | "event" | "form";

/** Where each kind of fault can strike, and how many there are for each one asked for. */
const FAULTS = {
  crash: { share: 1, sites: REQUESTS },
  stall: { share: 1, sites: REQUESTS },
  "lost response": { share: 1, sites: [...REQUESTS, "event"] },
  duplicate: { share: 1, sites: ["job", "remedy job", "event", "form"] },
  reordering: { share: 1, sites: ["job", "remedy job", "event"] },
  outage: { share: 0.1, sites: ["database", "slack", "billing", "model"] },
  "lost Redis": { share: 0.1, sites: ["job"] },
} as const;
export type Fault = keyof typeof FAULTS;

const WHILE_PAYING: readonly Site[] = ["remedy", "remedy job", "payment"];

interface Plan {
  ofEachKind: number;
  withinMs: number;
  onlyMoney: boolean;
}

export type Faults = ReturnType<typeof planFaults>;

/**
 * Each fault is set at a random moment and strikes the next thing to pass its site. Payments are rare beside other
 * requests, so a fault that struck at a random moment would almost never meet one.
 */
export function planFaults({ random, clock, count, trace }: World, { ofEachKind, withinMs, onlyMoney }: Plan) {
  const waiting = new Map<Site, Fault[]>();
  for (const [fault, { share, sites }] of Object.entries(FAULTS)) {
    const targets = sites.filter((site) => !onlyMoney || WHILE_PAYING.includes(site));
    for (let made = 0; targets.length > 0 && made < ofEachKind * share; made++) {
      const site = random.pick<Site>(targets);
      const set = () => waiting.set(site, [...(waiting.get(site) ?? []), fault as Fault]);
      clock.after(random.between(0, withinMs), set);
    }
  }

  return {
    at(site: Site) {
      const fault = waiting.get(site)?.shift();
      if (fault) {
        count(`faults: ${fault}`);
        trace(`fault: ${fault} at ${site}`);
      }
      return fault;
    },
  };
}
