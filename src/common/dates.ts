// Facts hold absolute times, since "3 days ago" would be untrue by the time that someone reads the journal.

/** An IANA name. Absent when the desk has set none, and times are then in UTC and say so. */
export type TimeZone = string | undefined;

export const DAY_MS = 86_400_000;

const STYLES = {
  day: { dateStyle: "medium" },
  month: { month: "long", year: "numeric" },
  minute: {
    day: "numeric",
    month: "short",
    year: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    timeZoneName: "short",
  },
} as const satisfies Record<string, Intl.DateTimeFormatOptions>;

const formats = new Map<string, Intl.DateTimeFormat>();

/** A format is slow to make, so each is kept. */
function format(time: Date, style: keyof typeof STYLES, timeZone = "UTC"): string {
  const key = `${style} ${timeZone}`;
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat("en-GB", { ...STYLES[style], timeZone }));
  return formats.get(key)?.format(time) ?? "";
}

export function formatDay(time: Date, zone: TimeZone): string {
  return `${format(time, "day", zone)}${zone ? "" : " UTC"}`;
}

export function formatMinute(time: Date, zone: TimeZone): string {
  return format(time, "minute", zone);
}

export function formatMonth(time: Date, zone: TimeZone): string {
  return format(time, "month", zone);
}

export function daysBefore(time: Date, days: number): Date {
  return new Date(time.getTime() - days * DAY_MS);
}

/** Two machines' clocks may differ by this much. A record dated further ahead was written by a clock that was wrong. */
export const CLOCK_TOLERANCE_MS = 600_000;

export function latestCredibleTime(): Date {
  return new Date(Date.now() + CLOCK_TOLERANCE_MS);
}

/** Counts either way, so that a clock which is set back does not keep a thing fresh until it gets there again. */
export function isRecent(epochMs: number, withinMs: number): boolean {
  return Math.abs(Date.now() - epochMs) < withinMs;
}
