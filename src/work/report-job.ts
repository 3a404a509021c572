import { RetryLater } from "../common/errors.ts";
import { digestOf } from "../compare/digest.ts";
import { lastWeek, type Schedule, type Week, weekBefore, weekKey } from "../compare/weeks.ts";
import { deliverPost, type Slack } from "../slack/delivery.ts";
import { reportMessage } from "../slack/draw/report.ts";
import { busiestChannel, claimReport, lastReported, updateReport } from "../store/reports.ts";
import { buildReport } from "./report.ts";
import type { Services } from "./services.ts";

export interface Reporting {
  schedule: Schedule;
  /** Absent: the channel with the most tickets. */
  channel: string | undefined;
}

/** Posts whatever reports are due, oldest first. The schedule only says when to look: the database says what is owed. */
export async function reportJob(reporting: Reporting, services: Services, slack: Slack): Promise<void> {
  const { db } = services;
  const latest = lastWeek(reporting.schedule, new Date());
  const reported = (await lastReported(db)) ?? weekKey(latest);
  const due: Week[] = [];
  for (let week = latest; weekKey(week) > reported; week = weekBefore(week)) due.unshift(week);

  for (const week of due) {
    const key = weekKey(week);
    const claim = await claimReport(db, key);
    if (!claim) return;
    try {
      await post({ week, started: claim.started, evenIfEmpty: week === latest }, reporting, services, slack);
      await updateReport(db, key, { done: true });
    } finally {
      await updateReport(db, key, { claimedAt: null });
    }
  }
}

async function post(
  { week, started, evenIfEmpty }: { week: Week; started: boolean; evenIfEmpty: boolean },
  reporting: Reporting,
  { db }: Services,
  slack: Slack,
): Promise<void> {
  const report = await buildReport(db, week);
  const channel = reporting.channel ?? (await busiestChannel(db));
  // After a long stop, the weeks with no bot and so no tickets are not worth a post each.
  if (!channel || (report.tickets === 0 && !evenIfEmpty)) return;

  const key = weekKey(week);
  const delivered = await deliverPost(slack, {
    post: { channel },
    message: reportMessage(digestOf(report), key),
    state: { shown: 0, ts: null, started },
    since: new Date(week.to),
    beforePost: () => updateReport(db, key, { started: true }),
  });
  if ("withheld" in delivered) {
    const problem = `The weekly report could not be posted in ${channel}. ${delivered.withheld} Check slack.reports.`;
    throw new RetryLater(problem, { retryAfterMs: 900_000 });
  }
}
