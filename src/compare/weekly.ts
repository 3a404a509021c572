import type { TicketLink } from "../common/digest.ts";
import { wordsOf } from "../common/words.ts";
import type { IncidentSummary } from "../incident/summary.ts";
import { type Usage, usageByAgent } from "../ticket/budget/index.ts";
import { refOf } from "../ticket/views/index.ts";
import { type Figures, figuresFor } from "./figures.ts";
import { type QuestionReader, type Topic, topicsOf } from "./gaps.ts";
import { type Comparison, compare, nearerDrafts, type Pair, pairUp, type Unit, unitOf } from "./pairs.ts";
import { tally } from "./statistics.ts";
import { linkTo, type Summary } from "./summary.ts";
import { during, type Week, weekBefore } from "./weeks.ts";

/** Fewer pairs than this give no verdict, and earlier weeks are pooled to reach it. */
export const MIN_PAIRS = 20;
/** The share of tickets that the cheaper side may be answering fewer of, at worst, and still be recommended. */
export const ANSWER_MARGIN = 0.05;
const WEEKS_KEPT = 8;
const OLDEST_LISTED = 3;

type Verdict =
  "too_few" | "single_answers_more" | "single_is_cheaper" | "team_answers_more" | "team_is_cheaper" | "no_difference";

/** The weekly report as `--json` prints it. Tickets and their spend belong to the week that they were opened in. */
export interface WeeklyReport extends Figures {
  week: Week;
  soFar: boolean;
  verdict: Verdict;
  /** What is open as the report is made, whenever it was opened. */
  open: {
    incidents: IncidentSummary[];
    tickets: number;
    waitingFor: Record<string, number>;
    oldest: (TicketLink & { seconds: number; waitsFor: NonNullable<Summary["waitsFor"]> })[];
  };
  /** `open` is how many waited on a person as that week ended, and `gaps` how many no article answered. */
  lastWeek: Figures & { open: number; gaps: number };
  /** Newest first. */
  wrongReasons: (TicketLink & { reason: string })[];
  spendByAgent: Record<string, Usage>;
  comparison: {
    weeks: number;
    unit: Unit;
    estimated: boolean;
    all: Comparison;
    oneDomain: Comparison;
    twoDomain: Comparison;
    dropped: Record<string, number>;
  };
  nearerDraft: { team: number; single: number; neither: number };
  secondSpecialist: { tickets: number; addedFact: number };
  unanswered: { ticket: string; question: string }[];
  topics: Topic[];
  /** Mean cost of a ticket in each week that had pairs, oldest first. */
  trend: { from: string; n: number; team: number; single: number }[];
}

/** The week and those before it that a report can draw on, newest first. */
export function weeksBehind(week: Week): Week[] {
  const weeks = [week];
  while (weeks.length < WEEKS_KEPT) weeks.push(weekBefore(weeks.at(-1) ?? week));
  return weeks;
}

/** A shadow goes or stays with its live ticket, whatever it made of the message itself. */
function withoutNonRequests(summaries: readonly Summary[]): Summary[] {
  const nonRequests = new Set(summaries.filter(({ noRequest }) => noRequest).map(({ id }) => id));
  return summaries.filter(({ id, shadowOf }) => !nonRequests.has(shadowOf ?? id));
}

/** What a report needs that is in no ticket's journal. */
interface Extras {
  incidents?: IncidentSummary[];
  incidentsBefore?: IncidentSummary[];
  incidentsOpen?: IncidentSummary[];
  read?: QuestionReader;
}

const byWords: QuestionReader = (question) => ({ terms: new Set(wordsOf(question)), vector: undefined });

/** `all` holds the tickets that are open or have changed since last week began, and before that those run both ways. */
export function weeklyReport(week: Week, all: readonly Summary[], now: Date, extras: Extras = {}): WeeklyReport {
  const { incidents = [], incidentsBefore = [], incidentsOpen = [], read = byWords } = extras;
  const summaries = withoutNonRequests(all);
  const everyLive = summaries.filter(({ shadowOf }) => shadowOf === null);
  const [opened, live] = [during(summaries, week), during(everyLive, week)];
  const before = { ...weekBefore(week), to: week.from };
  const withSecond = opened.flatMap(({ firstPass }) => firstPass?.secondAddedFact ?? []);
  const { comparison, trend } = comparisonFor(week, summaries);
  const wasWaiting = ({ from, to }: Summary["waits"][number]): boolean =>
    from < week.from && (to ?? week.to) >= week.from;

  return {
    week,
    soFar: now.toISOString() < week.to,
    verdict: live.length > 0 ? verdictOn(comparison.all) : "too_few",
    ...figuresFor(week, summaries, incidents),
    open: { incidents: incidentsOpen, ...stillOpen(everyLive, now) },
    lastWeek: {
      ...figuresFor(before, summaries, incidentsBefore),
      open: everyLive.filter(({ waits }) => waits.some(wasWaiting)).length,
      gaps: during(everyLive, before).filter(({ gaps }) => gaps.length > 0).length,
    },
    wrongReasons: live.flatMap((one) => one.wrongReasons.map((reason) => ({ ...linkTo(one), reason }))).reverse(),
    spendByAgent: usageByAgent(live.flatMap(({ calls }) => calls)),
    comparison,
    nearerDraft: { team: 0, single: 0, neither: 0, ...tally(nearerDrafts(opened)) },
    secondSpecialist: { tickets: withSecond.length, addedFact: withSecond.filter(Boolean).length },
    unanswered: live.flatMap(({ id, gaps: [gap] }) => (gap ? [{ ticket: refOf(id), question: gap.question }] : [])),
    topics: topicsOf(week, summaries, read),
    trend,
  };
}

function stillOpen(live: readonly Summary[], now: Date): Omit<WeeklyReport["open"], "incidents"> {
  const open = live
    .toSorted((a, b) => a.openedAt.localeCompare(b.openedAt))
    .flatMap((one) => {
      const seconds = Math.max(0, Math.round((now.getTime() - Date.parse(one.openedAt)) / 1_000));
      return one.waitsFor ? [{ ...linkTo(one), seconds, waitsFor: one.waitsFor }] : [];
    });
  return {
    tickets: open.length,
    waitingFor: tally(open.map(({ waitsFor }) => waitsFor)),
    oldest: open.slice(0, OLDEST_LISTED),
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
