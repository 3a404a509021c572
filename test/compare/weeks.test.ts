import { expect, test } from "vitest";
import { cronOf, lastWeek, Schedule, weekAt, weekBefore, weekKey } from "../../src/compare/weeks.ts";

const newYork = Schedule.parse({ day: "Monday", time: "9:00", zone: "America/New_York" });

test("a week runs from one scheduled minute up to the next", () => {
  expect(weekAt(newYork, new Date("2026-12-21T14:00:00Z"))).toMatchObject({ from: "2026-12-21T14:00:00.000Z" });
  expect(weekAt(newYork, new Date("2026-12-21T13:59:59Z"))).toMatchObject({ to: "2026-12-21T14:00:00.000Z" });
});

test("when the clocks change, the report keeps its local time and no hour is lost or counted twice", () => {
  const spring = lastWeek(newYork, new Date("2026-03-10T00:00:00Z"));
  const autumn = lastWeek(newYork, new Date("2026-11-03T00:00:00Z"));

  expect(spring).toMatchObject({ from: "2026-03-02T14:00:00.000Z", to: "2026-03-09T13:00:00.000Z" });
  expect(autumn).toMatchObject({ from: "2026-10-26T13:00:00.000Z", to: "2026-11-02T14:00:00.000Z" });
});

test.for(["02:30", "01:30"])(
  "a report due at %s, which one Sunday skips or repeats, still comes once each week",
  (time) => {
    const schedule = Schedule.parse({ day: "sunday", time, zone: "America/New_York" });
    const keys = [];
    for (let week = weekAt(schedule, new Date("2027-01-15")); keys.length < 60; week = weekBefore(week)) {
      expect(weekBefore(week).to).toBe(week.from);
      keys.push(weekKey(week));
    }

    expect(keys).toEqual([...new Set(keys)].sort().reverse());
    expect(cronOf(schedule)).toEqual({ pattern: `30 ${Number(time.slice(0, 2))} * * 0`, tz: "America/New_York" });
  },
);
