import type { Rig } from "./rig.ts";

export const TAKEOVER_MS = 15_000;

/** Each claim of a run that was never finished or released, with the time of the claim that followed it. */
export async function takeovers({ journals }: Rig) {
  return [...(await journals())].flatMap(([ticketId, events]) =>
    events.flatMap((event, index) => {
      if (event.type !== "RunClaimed") return [];
      const { runId } = event;
      const before = events.slice(0, index).findLast((other) => "runId" in other && other.runId === runId);
      return before?.type === "RunClaimed"
        ? [{ ticketId, runId, from: Date.parse(before.at), to: Date.parse(event.at) }]
        : [];
    }),
  );
}
