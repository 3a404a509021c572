import { CLOCK_TOLERANCE_MS, isRecent } from "../../common/dates.ts";
import { repairDueDates } from "../../store/due-dates.ts";
import type { Services } from "../services.ts";

/** Another process's clock may have been the wrong one, and nothing tells this one of that. */
const LOOK_EVERY_MS = 300_000;

/** A periodic task. It brings back the work that a clock which was ahead put off, and runs as soon as ours is set back. */
export function clockRepair({ db, lane, bus }: Services): () => Promise<void> {
  let lookedAt = -Infinity;
  return async () => {
    if (isRecent(lookedAt, LOOK_EVERY_MS)) return;
    const began = Date.now();
    await repairDueDates(db, lane);
    await bus.repairClock(CLOCK_TOLERANCE_MS);
    lookedAt = began;
  };
}
