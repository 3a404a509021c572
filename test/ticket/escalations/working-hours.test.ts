import { expect, test } from "vitest";
import { Hours } from "../../../src/desk/hours.ts";
import { nextDeadline } from "../../../src/ticket/deadlines.ts";
import { findsDuplicate } from "../cases.ts";
import { FINANCE, posted } from "../posted.ts";

/** An approval that is asked for at that moment, on a desk in Berlin. */
function askedAt(moment: string, written: unknown = "Mon-Fri 09:00-17:00") {
  const ticket = posted({ hours: { ...Hours.parse(written), zone: "Europe/Berlin" } });
  ticket.hoursPass((Date.parse(moment) - Date.parse(ticket.state().openedAt)) / 3_600_000);
  ticket.triage(["billing"]);
  ticket.finish("billing", findsDuplicate);
  return { ...ticket, next: () => new Date(nextDeadline(ticket.state()) ?? 0).toISOString().slice(0, 16) };
}

test("an approval on Friday evening troubles nobody until Monday, and expires after three working days", () => {
  const ticket = askedAt("2026-06-05T16:30+02:00");

  ticket.hoursPass(64);
  expect([ticket.thread().length, ticket.next()]).toEqual([2, "2026-06-08T07:30"]);
  ticket.hoursPass(1);
  expect(ticket.pinged()).not.toContain(FINANCE);
  ticket.hoursPass(3);
  expect(ticket.pinged()).toContain(FINANCE);
  expect(ticket.next()).toBe("2026-06-10T14:30");
  ticket.hoursPass(52);
  expect(ticket.view().escalations[0]?.status).toBe("expired");
});

test.for([
  ["a holiday", "2026-12-24T16:30+01:00", { from: 9, to: 17, holidays: ["2026-12-25"] }, "2026-12-28T08:30"],
  ["the clocks going back", "2026-10-23T16:30+02:00", undefined, "2026-10-26T08:30"],
  ["the clocks going forward", "2027-03-26T16:30+01:00", undefined, "2027-03-29T07:30"],
  ["a night shift", "2026-06-06T01:00+02:00", "mon-fri 22:00-06:00", "2026-06-06T00:00"],
  ["an hour that comes twice", "2026-10-25T02:30+02:00", "sat 22:00-03:00", "2026-10-25T01:30"],
  ["closing time", "2026-06-02T16:00+02:00", undefined, "2026-06-03T07:00"],
] as const)("the reminder allows for %s", ([, moment, hours, due]) => {
  expect(askedAt(moment, hours).next()).toBe(due);
});

test("an erased ticket keeps its hours", () => {
  const ticket = askedAt("2026-06-05T16:30+02:00");
  ticket.erase();

  expect(ticket.state().hours?.zone).toBe("Europe/Berlin");
});
