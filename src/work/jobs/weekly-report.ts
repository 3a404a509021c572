import { RetryLater } from "../../common/errors.ts";
import { digestFor } from "../../compare/digest/digest.ts";
import type { WeeklyReport } from "../../compare/weekly.ts";
import { lastWeek, type Schedule, type Week, weekBefore, weekKey } from "../../compare/weeks.ts";
import type { Slack } from "../../slack/delivery.ts";
import { postReport } from "../../slack/post-report.ts";
import {
  busiestChannel,
  claimWeeklyReport,
  lastReported,
  type ReportWeek,
  updateWeeklyReport,
  type WeeklyReportClaim,
} from "../../store/weekly-reports.ts";
import type { Services } from "../services.ts";
import { buildWeeklyReport } from "../weekly-report.ts";

export interface Reporting {
  schedule: Schedule;
  /** Absent: the channel with the most tickets. */
  channel: string | undefined;
}

/** Posts whatever reports are due, oldest first. The schedule only says when to look: the database says what is owed. */
export async function weeklyReportJob(reporting: Reporting, services: Services, slack: Slack): Promise<void> {
  const { db } = services;
  const latest = lastWeek(reporting.schedule, new Date());
  const reported = (await lastReported(db)) ?? reportWeek(latest);
  const due: Week[] = [];
  for (let week = latest; weekKey(week) > reported.week; week = weekBefore(week)) due.unshift(week);

  for (const [index, week] of due.entries()) {
    // Built first, so that a busy week cannot outlast the claim.
    const report = await buildWeeklyReport(
      db,
      index === 0 ? { ...week, from: reported.until.toISOString() } : week,
      await services.team(),
    );
    const channel = reporting.channel ?? (await busiestChannel(db));
    const claim = await claimWeeklyReport(db, reportWeek(week));
    if (!claim) return;
    try {
      // After a long stop, the weeks with no bot and so no tickets are not worth a post each.
      if (channel && (report.tickets > 0 || week === latest)) await post({ report, channel, claim }, services, slack);
      await updateWeeklyReport(db, claim, { done: true });
    } finally {
      await updateWeeklyReport(db, claim, { claimedAt: null });
    }
  }
}

export function reportWeek(week: Week): ReportWeek {
  return { week: weekKey(week), until: new Date(week.to) };
}

async function post(
  { report, channel, claim }: { report: WeeklyReport; channel: string; claim: WeeklyReportClaim },
  { db, timings }: Services,
  slack: Slack,
): Promise<void> {
  const digest = await digestFor(report, (channels) => slack.members.visibleIn(channel, channels));
  const delivered = await postReport(slack, digest, {
    name: claim.week,
    channel,
    state: { ts: null, started: claim.started },
    since: new Date(report.week.to),
    settleMs: timings.postSettlesMs,
    async takeTurn() {
      if (!(await updateWeeklyReport(db, claim, { started: true })))
        throw new RetryLater("Another worker has this report.");
    },
  });
  if ("withheld" in delivered) {
    const problem = `The weekly report could not be posted in ${channel}. ${delivered.withheld} Check slack.reports.`;
    throw new RetryLater(problem, { retryAfterMs: 900_000 });
  }
}
