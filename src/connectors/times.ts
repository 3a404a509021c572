import { DateTime } from "luxon";
import { z } from "zod";
import type { Bounds } from "./bounds.ts";

const UNIT_MS: Record<string, number> = { minute: 60_000, hour: 3_600_000, day: 86_400_000 };
const RELATIVE = /^(?:(\d+) (minute|hour|day)s? ago|in (\d+) (minute|hour|day)s?)$/i;
const IsoTime = z.union([z.iso.datetime({ offset: true }), z.iso.date()]);

export type Clock = Pick<Bounds, "now" | "timeZone">;

/** Relative times count from the top of the hour, so that two lookups for one ticket agree. */
export function timeOf(text: string, { now = () => new Date(), timeZone }: Clock): Date | undefined {
  const match = RELATIVE.exec(text);
  if (!match)
    return IsoTime.safeParse(text).success ? DateTime.fromISO(text, { zone: timeZone ?? "utc" }).toJSDate() : undefined;

  const [, ago, agoUnit, ahead, aheadUnit] = match;
  const units = ago === undefined ? Number(ahead) : -Number(ago);
  const thisHour = new Date(now()).setUTCMinutes(0, 0, 0);
  return new Date(thisHour + units * (UNIT_MS[(agoUnit ?? aheadUnit ?? "").toLowerCase()] ?? 0));
}

export function timeSchema(bounds: Clock): z.ZodType<Date, string> {
  return z
    .string()
    .transform((text) => timeOf(text, bounds))
    .pipe(z.date('expected a time such as 2026-03-31, 2026-03-31T09:00:00Z or "3 days ago"'));
}
