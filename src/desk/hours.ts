import { DateTime } from "luxon";
import { z } from "zod";
import { spellingAdvice } from "../common/spelling.ts";
import { DAY_MINUTES, type Shift, type WorkingHours } from "../common/working-hours.ts";

const DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const DAY_SETS = new Map([
  ["weekdays", "mon-fri"],
  ["weekend", "sat-sun"],
  ["weekends", "sat-sun"],
  ["daily", "mon-sun"],
]);
const KEYS = ["days", "from", "to", "holidays"];
const EXAMPLE = '{ days: mon-fri, from: "09:00", to: "17:00" }';
const BARE_HOUR = /^[1-9](:\d\d)?$/;
const RANGE_MARK = /\s*(?:[-–—]|\.\.|\b(?:to|through|until)\b)\s*/g;

/** What is wrong with the setting, in words for whoever wrote it. */
class Unreadable extends Error {}

interface Rule {
  days: number[];
  shifts: Shift[];
}

/** The `hours` setting, in any of the ways that people write it. Its zone is the desk's. */
export const Hours = z.unknown().transform((written, context): Omit<WorkingHours, "zone"> => {
  try {
    return hoursFrom(written);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    context.addIssue({ code: "custom", message: error.message });
    return z.NEVER;
  }
});

function hoursFrom(written: unknown): Omit<WorkingHours, "zone"> {
  const { holidays, ...rest } = isMap(written) ? lowerKeys(written) : { holidays: undefined };
  const rules = isMap(written) ? rulesInMap(rest) : [written].flat().flatMap(rulesInText);
  // The later rule wins, so that "mon-fri" can be followed by a shorter Friday.
  const week = DAYS.map((_, day) => {
    const latest = rules.findLast(({ days }) => days.includes(day));
    // Rules for the very same days are that day's several shifts.
    const same = rules.filter(({ days }) => days.join() === latest?.days.join());
    return same.flatMap(({ shifts }) => shifts).sort((a, b) => a.from - b.from);
  });
  if (week.flat().length === 0) throw new Unreadable(`it has no working time. Write it as ${EXAMPLE}`);
  return { week, holidays: itemsOf(holidays).map(holidayFrom) };
}

function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function lowerKeys(map: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key.toLowerCase(), value]));
}

/** The items of a list, or of a text with commas. Each range in them has a bare hyphen. */
function itemsOf(value: unknown): string[] {
  return [value ?? []]
    .flat()
    .flatMap((item) =>
      isMap(item)
        ? JSON.stringify(item)
        : String(item)
            .toLowerCase()
            .split(/[,;&]|\band\b/),
    )
    .map((item) => item.trim().replace(RANGE_MARK, "-"))
    .filter(Boolean);
}

function rulesInMap({ days, from, to, ...byDay }: Record<string, unknown>): Rule[] {
  const own = Object.entries(byDay).flatMap(([key, shifts]) => {
    if (!DAY_SETS.has(key) && !DAYS.some((day) => key.startsWith(day.slice(0, 3))))
      throw new Unreadable(`unknown key "${key}". ${spellingAdvice(key, [...KEYS, ...DAYS])}`);
    return { days: daysFrom(key), shifts: shiftsFrom(shifts) };
  });
  if (days === undefined && from === undefined && to === undefined) return own;
  if (isMap(days)) return [...rulesInMap(lowerKeys(days)), ...own];
  return [{ days: daysFrom(days ?? "weekdays"), shifts: shiftsFrom({ from, to }) }, ...own];
}

/** Such as "09:00-17:00", or "Mon-Fri 9-17, Sat 10-14". */
function rulesInText(text: unknown): Rule[] {
  if (isMap(text)) return rulesInMap(lowerKeys(text));
  if (typeof text !== "string") throw new Unreadable(`expected days and times, such as ${EXAMPLE}`);
  return text.split(/(?<=\d|\d ?[ap]m)\s*[,;]\s*(?=[a-z])/i).map((part) => {
    const [, days = "", shifts] = /^(\D*?)[\s:,]*(\d.*)$/.exec(part.trim()) ?? [];
    if (!shifts) throw new Unreadable('expected days and times, such as "Mon-Fri 09:00-17:00"');
    return { days: daysFrom(days || "weekdays"), shifts: shiftsFrom(shifts) };
  });
}

function daysFrom(written: unknown): number[] {
  return itemsOf(written)
    .flatMap((item) => item.split(/[\s/]+/))
    .flatMap((item) => {
      const [first = 0, last = first, ...more] = (DAY_SETS.get(item) ?? item).split("-").map(dayFrom);
      if (more.length > 0) throw new Unreadable(`"${item}" is no range of days. Write mon-fri, or [mon, wed, fri]`);
      return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, step) => (first + step) % 7);
    });
}

function dayFrom(name: string): number {
  const start = name.replace(/\.$/, "").replace(/(?<=day|wed)s$/, "");
  const day = start.length < 2 ? -1 : DAYS.findIndex((full) => full.startsWith(start));
  if (day < 0) throw new Unreadable(`"${name}" is not a day. ${spellingAdvice(name, DAYS)}`);
  return day;
}

function shiftsFrom(written: unknown): Shift[] {
  return [written].flat().flatMap((one) => {
    if (isMap(one)) return shiftFrom(one.from, one.to);
    return itemsOf(one).flatMap((span) => {
      if (["closed", "off", "none", "false"].includes(span)) return [];
      const [from, to, ...more] = span.split("-");
      if (more.length > 0) throw new Unreadable(`"${span}" is no span of time. Write it as "09:00-17:00"`);
      return shiftFrom(from, to);
    });
  });
}

function shiftFrom(start: unknown, end: unknown): Shift {
  if (start == null || end == null) throw new Unreadable(`it needs both a start and an end, as in ${EXAMPLE}`);
  const [from, to] = [minutesFrom(start), minutesFrom(end)];
  if (from === to) throw new Unreadable('it starts when it ends. For a whole day, write "00:00-24:00"');
  // Read as written, "9-5" and "2-10pm" would be shifts of twenty hours.
  if (to < from && from < to + DAY_MINUTES / 2 && BARE_HOUR.test(String(end)))
    throw new Unreadable(`${start} to ${end} could end in the afternoon or the next morning. Write "17:00" or "05:00"`);
  if (from + DAY_MINUTES / 2 < to && BARE_HOUR.test(String(start)) && /pm$/i.test(String(end)))
    throw new Unreadable(`${start} to ${end} could start in the morning or the afternoon. Add am or pm`);
  return { from, to: to < from ? to + DAY_MINUTES : to };
}

function minutesFrom(written: unknown): number {
  // YAML reads 9.30 as the number 9.3, which is refused as it has one digit for its minutes.
  const [, hour, minute = "0", half] =
    /^(\d\d?)(?:[:.h]([0-5]\d)(?::00)?)? ?([ap]m)?$/i.exec(String(written).trim()) ?? [];
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hour);
  const minutes = hours * 60 + Number(minute);
  if (!(minutes <= DAY_MINUTES) || (half && Number(hour) > 12))
    throw new Unreadable(`"${written}" is not a time. Write it as "09:00" or "17:30"`);
  return minutes;
}

function holidayFrom(written: string): string {
  const date = DateTime.fromFormat(written, "yyyy-M-d").toISODate();
  if (!date) throw new Unreadable(`the holiday "${written}" is not a date. Write it as 2026-12-25`);
  return date;
}
