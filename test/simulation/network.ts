import { WebAPIRequestError } from "@slack/web-api";
import { type Process, SECOND } from "./clock.ts";
import type { Faults, Site } from "./faults.ts";
import type { World } from "./world.ts";

/** The only error that the simulation causes. Backline may pass it on, and any other is a bug. */
export class NoAnswer extends Error {}

/** In milliseconds: the longest trip each way, and how long after its sender gave up a request may still land. */
const SERVICES = {
  database: { tripMs: 3, landsWithinMs: 0 },
  // Backline gives a post three seconds to land. Slack has no idempotency key, so a later one would be doubled.
  slack: { tripMs: 120, landsWithinMs: 2_500 },
  billing: { tripMs: 200, landsWithinMs: 20 * SECOND },
  model: { tripMs: 200, landsWithinMs: 0 },
};
const SERVICE_AT = { journal: "database", remedy: "database", post: "slack", payment: "billing" } as const;

/** Sends a request, which `serve` answers in one step when it arrives. */
export type Send = <Answer>(site: Site, serve: () => Answer | Promise<Answer>) => Promise<Answer>;

export interface Mortal extends Process {
  crash(): void;
  stall(ms: number): void;
}

/** Gives each process its way to reach the stand-ins. */
export function createNetwork({ random, clock }: World, faults: Faults) {
  const downUntil = { database: 0, slack: 0, billing: 0, model: 0 };

  return (from: Mortal): Send =>
    (site, serve) =>
      new Promise((resolve, reject) => {
        if (from.isDead) return;
        const service = (SERVICE_AT[site as keyof typeof SERVICE_AT] ?? site) as keyof typeof SERVICES;
        const { tripMs, landsWithinMs } = SERVICES[service];
        const trip = () => random.between(1, tripMs);
        function giveUp(afterMs: number) {
          const error = new NoAnswer(`The ${service} did not answer.`);
          clock.after(afterMs, () => reject(service === "slack" ? new WebAPIRequestError(error) : error), from);
        }
        const answer = async () => serve();

        const fault = faults.at(site);
        if (fault === "outage") downUntil[service] = Date.now() + random.between(2 * SECOND, 45 * SECOND);
        if (Date.now() < downUntil[service] && fault !== "lost response") giveUp(trip());
        else if (fault === "lost response") {
          const arrivesMs = trip();
          giveUp(arrivesMs + 1);
          clock.after(arrivesMs + random.pick([0, random.between(0, landsWithinMs)]), () => answer().catch(() => {}));
        } else if (fault !== "crash" || random.chance(0.5))
          clock.after(trip(), () =>
            answer().then(
              (value) => clock.after(trip(), () => resolve(value), from),
              (error) => clock.after(trip(), () => reject(error), from),
            ),
          );
        if (fault === "crash") from.crash();
        if (fault === "stall") from.stall(random.between(SECOND, 30 * SECOND));
      });
}
