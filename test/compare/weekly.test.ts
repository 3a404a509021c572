import fc from "fast-check";
import { expect, test } from "vitest";
import { digestOf } from "../../src/compare/digest/digest.ts";
import { pairedDifference, pairedRatio } from "../../src/compare/statistics.ts";
import type { Summary } from "../../src/compare/summary.ts";
import { weeklyReport } from "../../src/compare/weekly.ts";
import { Schedule, weekAt } from "../../src/compare/weeks.ts";
import type { FirstPass } from "../../src/ticket/budget/index.ts";

const now = new Date("2026-12-25T12:00:00Z");
const week = weekAt(Schedule.parse({}), now);
let lastId = 0;

type Side = Partial<FirstPass> & { usd?: number | null };

/** `count` tickets, each with its shadow. Costs wobble a little, as real ones do. */
function pairs(count: number, team: Side, single: Side, weeksAgo = 0): Summary[] {
  const openedAt = new Date(now.getTime() - weeksAgo * 7 * 86_400_000).toISOString();
  function summary({ usd = 0.01, ...pass }: Side, shadowOf: number | null): Summary {
    const id = ++lastId;
    const cost = usd === null ? null : usd * (1 + (id % 3) / 100);
    const usage = { calls: 1, tokens: 1_000, usd: cost, estimatedUsd: cost, estimated: false };
    const firstPass = {
      at: openedAt,
      answered: true,
      usage,
      seconds: 2,
      specialists: 1,
      secondAddedFact: null,
      spoiled: null,
      ...pass,
    };
    const quiet = {
      outcome: "unaided" as const,
      waitsFor: null,
      waits: [],
      wrongReasons: [],
      drafts: [],
      money: [],
      hasArticle: false,
      causes: [],
      approvalWaitsMs: [],
      feedback: { helped: 0, wrong: 0 },
      actedAt: undefined,
      gaps: [],
    };
    return {
      id,
      shadowOf,
      engine: usd === 0 ? "rules" : "claude",
      mode: shadowOf ? "single" : "team",
      openedAt,
      startedAt: openedAt,
      noRequest: false,
      thread: null,
      firstPass,
      calls: [],
      ...quiet,
    };
  }
  return Array.from({ length: count }, () => summary(team, null)).flatMap((live) => [live, summary(single, live.id)]);
}

function reportOn(...summaries: Summary[][]) {
  const report = weeklyReport(week, summaries.flat(), now);
  const digest = digestOf(report);
  return { ...report, digest, text: JSON.stringify(digest) };
}

test("an empty week says that there are too few tickets to tell, and nothing senseless", () => {
  const { digest, text } = reportOn();

  expect(digest).toMatchObject({
    verdict: expect.stringMatching(/^Too few tickets to tell/),
    details: { chart: null },
  });
  expect(text).not.toMatch(/NaN|undefined|Infinity/);
});

test("a tiny sample gives its figures with no interval and only a provisional verdict, however lopsided", () => {
  const { verdict, digest, text } = reportOn(pairs(2, { usd: 0.08 }, { usd: 0.01 }));

  expect(verdict).toBe("too_few");
  expect(digest.verdict).toMatch(/^Provisional, with 2 compared so far.+costs [78]\.\d\d times/);
  expect(text).toMatch(/All \(2 tickets\): the team took [78]\.\d\d× the cost/);
});

test.for([
  { team: { usd: 0.03 }, single: {}, says: /^Use one agent: the team costs [23]\.\d\d times/ },
  { team: { usd: 0.005, answered: false }, single: {}, says: /^Use one agent: it answers 100 more/ },
  { team: { usd: 0.008 }, single: {}, says: /^Use the team: it costs 0\.\d\d times/ },
  { team: { usd: 0.03 }, single: { answered: false }, says: /^Use the team: it answers 100 more/ },
  { team: {}, single: {}, says: /^No clear winner/ },
])("the verdict is $says", ({ team, single, says }) => {
  expect(reportOn(pairs(40, team, single)).digest.verdict).toMatch(says);
});

test("a team that is cheaper only because it gives up on a fifth of its tickets is not recommended", () => {
  const { verdict, comparison } = reportOn(
    pairs(20, { usd: 0.0081 }, {}),
    pairs(5, { usd: 0.0081, answered: false }, {}),
  );

  expect(comparison.all.cost.contrast?.value).toBeCloseTo(0.81, 1);
  expect(comparison.all.costPerAnswer.contrast?.value).toBeCloseTo(1.01, 1);
  expect(verdict).not.toMatch(/^team/);
});

test("the cheaper side is not recommended until it is shown to answer about as many", () => {
  expect(reportOn(pairs(24, { usd: 0.005 }, {})).digest.verdict).toMatch(/^Too soon to choose.+5 tickets in 100/);
});

test("a thin week is pooled with only as many earlier ones as it takes, while its tickets stay its own", () => {
  const { tickets, comparison, trend, text } = reportOn(pairs(8, {}, {}), pairs(15, {}, {}, 2), pairs(30, {}, {}, 3));

  expect([tickets, comparison.all.n, trend.map(({ n }) => n)]).toEqual([8, 23, [30, 15, 8]]);
  expect(text).toContain("pooled over 3 weeks");
});

test("one-domain and two-domain tickets are told apart, and spoiled pairs are dropped and counted", () => {
  const { comparison, secondSpecialist, text } = reportOn(
    pairs(6, {}, {}),
    pairs(5, { usd: 0.02, specialists: 2, secondAddedFact: true }, {}),
    pairs(2, { usd: 9 }, { spoiled: "capped" }),
    pairs(1, { spoiled: "changed" }, {}),
  );

  expect([comparison.all.n, comparison.oneDomain.n, comparison.twoDomain.n]).toEqual([11, 6, 5]);
  expect(comparison.twoDomain.cost.contrast?.value).toBeCloseTo(2, 1);
  expect(secondSpecialist).toEqual({ tickets: 5, addedFact: 5 });
  expect(text).toContain("Left out: 2 met a daily limit and 1 changed midway");
});

test("with an unpriced model the comparison is in tokens, not in dollars that are missing", () => {
  expect(reportOn(pairs(6, { usd: null }, {})).comparison).toMatchObject({
    unit: "tokens",
    all: { cost: { team: 1_000 } },
  });
});

test("the 95% intervals hold the truth about 95 times in 100", () => {
  const draws = fc.sample(fc.noBias(fc.nat(999)), { seed: 7, numRuns: 60_000 }).map((n) => n / 1_000);
  const next = () => draws.pop() ?? 0;
  const holds = (estimate: ReturnType<typeof pairedRatio>, truth: number) =>
    (estimate?.interval?.[0] ?? 9) <= truth && truth <= (estimate?.interval?.[1] ?? -9);
  let [ratios, differences] = [0, 0];

  for (let trial = 0; trial < 500; trial++) {
    const sizes = Array.from({ length: 20 }, () => 1 + 3 * next());
    if (holds(pairedRatio(sizes.map((size) => [size * (1 + next()), size])), 1.5)) ratios++;
    if (holds(pairedDifference(sizes.map(() => [next() < 0.8, next() < 0.6])), 0.2)) differences++;
  }

  for (const covered of [ratios, differences]) expect(Math.abs(covered / 500 - 0.95)).toBeLessThan(0.03);
});

test("pairs from an engine that the desk has since left are dropped, not mixed in", () => {
  const { verdict, comparison } = reportOn(pairs(1, { usd: 0 }, { usd: 0 }), pairs(40, { usd: 0.02 }, { usd: 0.01 }));

  expect(verdict).toBe("single_is_cheaper");
  expect(comparison).toMatchObject({ unit: "usd", all: { n: 40 }, dropped: { engine: 1 } });
});

test("an empty week gives no verdict, whatever the weeks before it say", () => {
  expect(reportOn(pairs(24, { usd: 0.02 }, { usd: 0.01 }, 1)).digest.verdict).toMatch(
    /^Too few tickets to tell.+none this week/,
  );
});

test("what was taken for no request is left out with its shadow, and a shadow that alone took it so drops its pair", () => {
  const taken = (which: (summary: Summary) => boolean) =>
    pairs(1, {}, {}).map((one) => (which(one) ? { ...one, noRequest: true, firstPass: null } : one));
  const tickets = pairs(2, {}, {});

  const withLive = weeklyReport(week, [...tickets, ...taken(({ shadowOf }) => shadowOf === null)], now);
  const withShadow = weeklyReport(week, [...tickets, ...taken(({ shadowOf }) => shadowOf !== null)], now);

  expect(withLive).toEqual(weeklyReport(week, tickets, now));
  expect(withShadow).toMatchObject({ tickets: 3, comparison: { all: { n: 2 }, dropped: { no_request: 1 } } });
});
