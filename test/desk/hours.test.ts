import { expect, test } from "vitest";
import { parse } from "yaml";
import { Hours } from "../../src/desk/hours.ts";

const DAY = [{ from: 540, to: 1_020 }];

test.for([
  '{ days: mon-fri, from: "09:00", to: "17:00" }',
  "{ days: [Monday, TUE, Weds, thurs, Fri], from: 9:00, to: 17 }",
  "{ Days: Monday to Friday, From: 9am, To: 5 PM }",
  "09:00-17:00",
  "9-5pm",
  "Mon–Fri 9 – 17",
  "Mon, Tue, Wed-Fri 09:00-17:00",
  "[mon-wed 9-17, thu-fri 9-17]",
  "{ mon-thu: 09:00-17:00, friday: { from: 9, to: 17 }, sat: closed, sun: }",
  "{ days: { weekdays: 9-17 } }",
])("hours: %s is nine to five on weekdays", (written) => {
  expect(Hours.parse(parse(written))).toEqual({ week: [DAY, DAY, DAY, DAY, DAY, [], []], holidays: [] });
});

test("a week can wrap, and have a lunch break, a night shift and holidays", () => {
  const split = [
    { from: 540, to: 720 },
    { from: 780, to: 1_020 },
  ];

  expect(Hours.parse("Sun-Mon 9-12, 13-17; Sat 22:00-6:00").week).toEqual([
    split,
    [],
    [],
    [],
    [],
    [{ from: 1_320, to: 1_800 }],
    split,
  ]);
  expect(Hours.parse("Mon-Fri 13-17, Mon-Fri 9-12").week[0]).toEqual(split);
  expect(Hours.parse(parse("{ from: 9, to: 17, holidays: [2026-12-25, 2027-1-1] }")).holidays).toEqual([
    "2026-12-25",
    "2027-01-01",
  ]);
});

test.for([
  ["{ days: mon-fry, from: 9, to: 17 }", '"fry" is not a day'],
  ["{ form: 9, to: 17 }", 'Did you mean "from"?'],
  ["{ days: mon-fri, from: 9 }", "both a start and an end"],
  ["{ from: 9.30, to: 17 }", "is not a time"],
  ["9-25", "is not a time"],
  ["9-5", "afternoon or the next morning"],
  ["12-8", "afternoon or the next morning"],
  ["2-10pm", "morning or the afternoon"],
  ["{ from: 9, to: 17, holidays: [25/12/2026] }", "is not a date"],
  ["{ days: [], from: 9, to: 17 }", "no working time"],
  ["true", "expected days and times"],
])("hours: %s is refused", ([written = "", says]) => {
  expect(Hours.safeParse(parse(written)).error?.issues[0]?.message).toContain(says);
});
