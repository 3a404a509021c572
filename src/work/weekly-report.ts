import { setImmediate } from "node:timers/promises";
import { type Summary, summarise } from "../compare/summary.ts";
import { type WeeklyReport, weeklyReport, weeksBehind } from "../compare/weekly.ts";
import type { Week } from "../compare/weeks.ts";
import type { Db } from "../store/database.ts";
import { loadJournals } from "../store/journal.ts";
import { loadCalls } from "../store/spend.ts";
import { weeklyReportTicketIds } from "../store/weekly-reports.ts";

const PAGE = 200;

export async function buildWeeklyReport(db: Db, week: Week): Promise<WeeklyReport> {
  const ids = await weeklyReportTicketIds(db, week, weeksBehind(week).at(-1)?.from ?? week.from);
  const summaries: Summary[] = [];
  for (let start = 0; start < ids.length; start += PAGE) {
    const page = ids.slice(start, start + PAGE);
    const calls = await loadCalls(db, page);
    for (const [id, events] of await loadJournals(db, page)) summaries.push(summarise(id, events, calls.get(id) ?? []));
    // Queries to the embedded database never yield, and Slack's events must still be answered meanwhile.
    await setImmediate();
  }
  summaries.sort((a, b) => a.openedAt.localeCompare(b.openedAt));
  return weeklyReport(week, summaries, new Date());
}
