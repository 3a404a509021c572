import { LRUCache } from "lru-cache";
import { DateTime } from "luxon";
import { z } from "zod";

export const DAY_MINUTES = 1_440;
/** A wait that is still not over after this many days counts clock time from there, so that the search ends. */
const DAYS_SEARCHED = 400;

/** In minutes from midnight on the wall clock. A shift that runs past midnight ends after 1,440. */
const Shift = z.object({ from: z.number(), to: z.number() });
export type Shift = z.infer<typeof Shift>;

export const WorkingHours = z.object({
  zone: z.string(),
  /** Each day's shifts, earliest first, from Monday to Sunday. */
  week: z.array(z.array(Shift)),
  /** ISO dates on which no shift starts. */
  holidays: z.array(z.string()),
});
export type WorkingHours = z.infer<typeof WorkingHours>;

/** Zones are slow to work with, and a ticket's deadlines are asked for on each of its changes. */
const known = new LRUCache<string, number>({ max: 5_000 });

/** The moment at which that much working time has passed since `start`. Both are in epoch milliseconds. */
export function afterWorkingTime(start: number, waitMs: number, hours: WorkingHours | undefined): number {
  if (!hours) return start + waitMs;
  const key = JSON.stringify([start, waitMs, hours]);
  const end = known.get(key) ?? countShifts(start, waitMs, hours);
  known.set(key, end);
  return end;
}

function countShifts(start: number, waitMs: number, { zone, week, holidays }: WorkingHours): number {
  const today = DateTime.fromMillis(start, { zone }).setZone("utc", { keepLocalTime: true }).startOf("day");
  let [reached, left] = [start, waitMs];
  // Yesterday's shift may still be going on.
  for (let days = -1; days < DAYS_SEARCHED; days++) {
    const date = today.plus({ days });
    if (holidays.includes(date.toISODate() ?? "")) continue;

    const momentOf = (minutes: number): number =>
      date.plus({ minutes }).setZone(zone, { keepLocalTime: true }).toMillis();
    for (const shift of week[date.weekday - 1] ?? []) {
      const [from, to] = [Math.max(reached, momentOf(shift.from)), momentOf(shift.to)];
      if (to <= from) continue;
      // A wait that ends as the shift does is left for the next, since nobody would be there to act on it.
      if (from + left < to) return from + left;
      [reached, left] = [to, left - (to - from)];
    }
  }
  return reached + left;
}
