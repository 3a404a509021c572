import { DateTime, IANAZone } from "luxon";
import { z } from "zod";

const DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"] as const;

export const Schedule = z.strictObject({
  day: z.string().toLowerCase().pipe(z.enum(DAYS)).default("monday"),
  time: z
    .string('expected a time such as "09:00"')
    .regex(/^([01]?\d|2[0-3]):[0-5]\d$/, 'expected a time such as "09:00"')
    .default("09:00"),
  zone: z.string().refine(IANAZone.isValidZone, "expected a time zone such as Europe/Berlin").default("UTC"),
});
export type Schedule = z.infer<typeof Schedule>;

/** From one scheduled report up to the next, so across a change of clocks it is an hour more or less than seven days. */
export interface Week {
  from: string;
  to: string;
  schedule: Schedule;
}

function clockOf({ time }: Schedule): { hour: number; minute: number } {
  const [hour = 0, minute = 0] = time.split(":").map(Number);
  return { hour, minute };
}

export function cronOf(schedule: Schedule): { pattern: string; tz: string } {
  const { hour, minute } = clockOf(schedule);
  return { pattern: `${minute} ${hour} * * ${(DAYS.indexOf(schedule.day) + 1) % 7}`, tz: schedule.zone };
}

/** The week that holds that moment. */
export function weekAt(schedule: Schedule, moment: Date): Week {
  const monday = DateTime.fromJSDate(moment, { zone: schedule.zone }).startOf("week");
  const boundary = (weeks: number): Date =>
    monday
      .plus({ weeks, days: DAYS.indexOf(schedule.day) })
      .set(clockOf(schedule))
      .toJSDate();
  const first = boundary(0) <= moment ? 0 : -1;
  return { from: boundary(first).toISOString(), to: boundary(first + 1).toISOString(), schedule };
}

export function weekBefore({ schedule, from }: Week): Week {
  return weekAt(schedule, new Date(Date.parse(from) - 1));
}

export function lastWeek(schedule: Schedule, now: Date): Week {
  return weekBefore(weekAt(schedule, now));
}

export function weekFor(period: "this_week" | "last_week", schedule: Schedule, now: Date): Week {
  return period === "last_week" ? lastWeek(schedule, now) : weekAt(schedule, now);
}

/** The ISO week that its report is due in. Keys sort by time, and moving the schedule within a week keeps its key. */
export function weekKey({ to, schedule }: Week): string {
  return DateTime.fromISO(to, { zone: schedule.zone }).toFormat("kkkk-'W'WW");
}

export function dayLabel(moment: string, { zone }: Schedule): string {
  return DateTime.fromISO(moment, { zone, locale: "en-GB" }).toFormat("d LLL");
}

export function during<Item extends { openedAt: string }>(
  items: readonly Item[],
  { from, to }: Pick<Week, "from" | "to">,
): Item[] {
  return items.filter(({ openedAt }) => from <= openedAt && openedAt < to);
}
