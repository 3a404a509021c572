import { type Usage, usageByAgent, usageOf } from "../ticket/budget/index.ts";
import { refOf } from "../ticket/views/index.ts";
import { type Comparison, compare, type Pair, pairUp, type Unit, unitOf } from "./pairs.ts";
import { median, sum } from "./statistics.ts";
import type { Summary } from "./summary.ts";
import { type Week, weekBefore } from "./weeks.ts";

/** Fewer pairs than this give no verdict, and earlier weeks are pooled to reach it. */
export const MIN_PAIRS = 20;
/** The share of tickets that the cheaper side may be answering fewer of, at worst, and still be recommended. */
export const ANSWER_MARGIN = 0.05;
const WEEKS_KEPT = 8;

type Verdict =
  "too_few" | "single_answers_more" | "single_is_cheaper" | "team_answers_more" | "team_is_cheaper" | "no_difference";

/** The weekly report as `--json` prints it. Tickets and their spend belong to the week that they were opened in. */
export interface WeeklyReport {
  week: Week;
  soFar: boolean;
  verdict: Verdict;
  tickets: number;
  unaided: number;
  /** Tickets by why they were escalated. One ticket can have several causes. */
  escalations: Record<string, number>;
  feedback: { helped: number; wrong: number };
  medianAnswerSeconds: number | null;
  medianApprovalSeconds: number | null;
  spend: Usage;
  helpfulAnswers: number;
  spendByAgent: Record<string, Usage>;
  shadowSpend: Usage;
  comparison: {
    weeks: number;
    unit: Unit;
    estimated: boolean;
    all: Comparison;
    oneDomain: Comparison;
    twoDomain: Comparison;
    dropped: Record<string, number>;
  };
  secondSpecialist: { tickets: number; addedFact: number };
  unanswered: { ticket: string; question: string }[];
  /** Mean cost of a ticket in each week that had pairs, oldest first. */
  trend: { from: string; n: number; team: number; single: number }[];
}

/** The week and those before it that a report can draw on, newest first. */
export function weeksBehind(week: Week): Week[] {
  const weeks = [week];
  while (weeks.length < WEEKS_KEPT) weeks.push(weekBefore(weeks.at(-1) ?? week));
  return weeks;
}

function tally(keys: readonly string[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return Object.fromEntries([...counts].toSorted(([, a], [, b]) => b - a));
}

function during<Item extends { openedAt: string }>(
  items: readonly Item[],
  { from, to }: Pick<Week, "from" | "to">,
): Item[] {
  return items.filter(({ openedAt }) => from <= openedAt && openedAt < to);
}

/** A shadow goes or stays with its live ticket, whatever it made of the message itself. */
function withoutNonRequests(summaries: readonly Summary[]): Summary[] {
  const nonRequests = new Set(summaries.filter(({ noRequest }) => noRequest).map(({ id }) => id));
  return summaries.filter(({ id, shadowOf }) => !nonRequests.has(shadowOf ?? id));
}

/** `all` holds the week's tickets, and for the weeks behind it at least those that were run both ways. */
export function weeklyReport(week: Week, all: readonly Summary[], now: Date): WeeklyReport {
  const summaries = withoutNonRequests(all);
  const opened = during(summaries, week);
  const live = opened.filter(({ shadowOf }) => shadowOf === null);
  const calls = live.flatMap((ticket) => ticket.calls);
  const seconds = (ms: readonly number[]): number | null => median(ms.map((each) => each / 1_000));
  const withSecond = opened.flatMap(({ firstPass }) => firstPass?.secondAddedFact ?? []);
  const { comparison, trend } = comparisonFor(week, summaries);

  return {
    week,
    soFar: now.toISOString() < week.to,
    verdict: live.length > 0 ? verdictOn(comparison.all) : "too_few",
    tickets: live.length,
    unaided: live.filter(({ unaided }) => unaided).length,
    escalations: tally(live.flatMap(({ causes }) => causes)),
    feedback: {
      helped: sum(live.map(({ feedback }) => feedback.helped)),
      wrong: sum(live.map(({ feedback }) => feedback.wrong)),
    },
    medianAnswerSeconds: seconds(
      live.flatMap(({ firstPass, startedAt }) =>
        firstPass?.answered ? [Date.parse(firstPass.at) - Date.parse(startedAt)] : [],
      ),
    ),
    medianApprovalSeconds: seconds(live.flatMap(({ approvalWaitsMs }) => approvalWaitsMs)),
    spend: usageOf(calls),
    helpfulAnswers: live.filter(({ feedback }) => feedback.helped > feedback.wrong).length,
    spendByAgent: usageByAgent(calls),
    shadowSpend: usageOf(opened.flatMap((ticket) => (ticket.shadowOf === null ? [] : ticket.calls))),
    comparison,
    secondSpecialist: { tickets: withSecond.length, addedFact: withSecond.filter(Boolean).length },
    unanswered: live.flatMap(({ id, gap }) => (gap === undefined ? [] : [{ ticket: refOf(id), question: gap }])),
    trend,
  };
}

function comparisonFor(week: Week, summaries: readonly Summary[]): Pick<WeeklyReport, "comparison" | "trend"> {
  const { pairs, dropped } = pairUp(summaries);
  const weeks = weeksBehind(week).map((each) => ({ ...each, pairs: during(pairs, each) }));

  let pooled: Pair[] = [];
  let span = 1;
  for (const [index, { pairs: more }] of weeks.entries()) {
    if (pooled.length >= MIN_PAIRS) break;
    if (more.length > 0) [pooled, span] = [[...pooled, ...more], index + 1];
  }

  const unit = unitOf(pooled);
  const where = (test: (specialists: number) => boolean): Comparison =>
    compare(
      pooled.filter(({ team }) => test(team.specialists)),
      unit,
    );
  const comparison = {
    weeks: span,
    unit,
    estimated: pooled.some(({ team, single }) => team.usage.estimated || single.usage.estimated),
    all: compare(pooled, unit),
    oneDomain: where((specialists) => specialists === 1),
    twoDomain: where((specialists) => specialists > 1),
    dropped: tally(during(dropped, { from: weeks[span - 1]?.from ?? week.from, to: week.to }).map(({ why }) => why)),
  };
  const trend = weeks
    .filter((each) => each.pairs.length > 0 && (unit === "tokens" || unitOf(each.pairs) === "usd"))
    .map(({ from, pairs: own }) => {
      const { team, single } = compare(own, unit).cost;
      return { from, n: own.length, team: team ?? 0, single: single ?? 0 };
    });
  return { comparison, trend: trend.toReversed() };
}

/** Answering more outranks costing less. The cheaper side must also be shown to answer about as many. */
function verdictOn({ n, costPerAnswer, answered }: Comparison): Verdict {
  if (n < MIN_PAIRS) return "too_few";
  const [least = 0, most = 0] = answered.contrast?.interval ?? [];
  if (least > 0) return "team_answers_more";
  if (most < 0) return "single_answers_more";

  const [lowest = 1, highest = 1] = costPerAnswer.contrast?.interval ?? [];
  if (lowest > 1 && most <= ANSWER_MARGIN) return "single_is_cheaper";
  return highest < 1 && least >= -ANSWER_MARGIN ? "team_is_cheaper" : "no_difference";
}
