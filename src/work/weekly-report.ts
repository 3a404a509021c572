import { setImmediate } from "node:timers/promises";
import type { Team } from "../agents/team.ts";
import { type QuestionReader, ticketsWithGaps } from "../compare/gaps.ts";
import { type Summary, summarise } from "../compare/summary.ts";
import { type WeeklyReport, weeklyReport, weeksBehind } from "../compare/weekly.ts";
import { type Week, weekBefore } from "../compare/weeks.ts";
import { summaryOfIncident } from "../incident/summary.ts";
import { termsOf } from "../knowledge/search/terms.ts";
import type { Db } from "../store/database.ts";
import { incidentsOpenedIn, openIncidents } from "../store/incidents.ts";
import { loadJournals } from "../store/journal.ts";
import { loadCalls } from "../store/spend.ts";
import { weeklyReportTicketIds } from "../store/weekly-reports.ts";

const PAGE = 200;
/** More questions than this are grouped by their terms, since the model is needed for live tickets. */
const MAX_EMBEDDED = 1_000;
const EMBEDDED_AT_ONCE = 16;

type Searching = Pick<Team, "meaning" | "library">;

/** With a team whose embedding model is ready, the help centre's gaps are grouped by meaning. */
export async function buildWeeklyReport(db: Db, week: Week, team?: Searching): Promise<WeeklyReport> {
  const before = weekBefore(week);
  const ids = await weeklyReportTicketIds(
    db,
    { from: before.from, to: week.to },
    weeksBehind(week).at(-1)?.from ?? week.from,
  );
  const summaries: Summary[] = [];
  for (let start = 0; start < ids.length; start += PAGE) {
    const page = ids.slice(start, start + PAGE);
    const calls = await loadCalls(db, page);
    for (const [id, events] of await loadJournals(db, page)) summaries.push(summarise(id, events, calls.get(id) ?? []));
    // Queries to the embedded database never yield, and Slack's events must still be answered meanwhile.
    await setImmediate();
  }
  summaries.sort((a, b) => a.openedAt.localeCompare(b.openedAt));

  const questions = ticketsWithGaps(week, summaries).flatMap(({ gaps }) => gaps.map(({ question }) => question));
  return weeklyReport(week, summaries, new Date(), {
    incidents: await incidentsOpenedIn(db, week),
    incidentsBefore: await incidentsOpenedIn(db, { ...before, to: week.from }),
    incidentsOpen: (await openIncidents(db)).map(({ id, incident }) => summaryOfIncident(id, incident)),
    read: await questionReader([...new Set(questions)], team),
  });
}

async function questionReader(questions: readonly string[], team: Searching | undefined): Promise<QuestionReader> {
  const isWorthIt = questions.length > 1 && questions.length <= MAX_EMBEDDED;
  const index = isWorthIt ? await team?.meaning?.indexOf(team.library) : undefined;
  const vectors: Float32Array[] = [];
  for (let start = 0; index && start < questions.length; start += EMBEDDED_AT_ONCE) {
    // Should the model stop, the rest are compared by their terms.
    const some = await index.embed(questions.slice(start, start + EMBEDDED_AT_ONCE)).catch(() => undefined);
    if (!some) break;
    vectors.push(...some);
  }
  const byQuestion = new Map(vectors.map((vector, at) => [questions[at], vector]));
  return (question) => ({ terms: new Set(termsOf(question)), vector: byQuestion.get(question) });
}
