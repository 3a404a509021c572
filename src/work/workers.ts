import { every } from "../common/every.ts";
import { cronOf, lastWeek } from "../compare/weeks.ts";
import type { Slack } from "../slack/delivery.ts";
import { owedIncidents } from "../store/incidents.ts";
import { startReporting } from "../store/weekly-reports.ts";
import { deliveryJob } from "./jobs/delivery.ts";
import { helpdeskJob } from "./jobs/helpdesk.ts";
import { incidentJob } from "./jobs/incident.ts";
import { remedyJob } from "./jobs/remedy.ts";
import { runJob } from "./jobs/run.ts";
import { type Reporting, reportWeek, weeklyReportJob } from "./jobs/weekly-report.ts";
import { keepArticlesSynced } from "./periodic/article-sync.ts";
import { clockRepair } from "./periodic/clock-repair.ts";
import { clearErasedBoards, retention } from "./periodic/erasure.ts";
import { followHelpdesk } from "./periodic/helpdesk-changes.ts";
import type { SlackRates } from "./posting/posting.ts";
import type { Services } from "./services.ts";
import { agentsOf } from "./tickets.ts";

const RESCHEDULE_EVERY_MS = 300_000;

export interface WorkersOptions {
  /** Jobs at once in this process, by queue. */
  concurrency: { default: number } & Record<string, number>;
  posting: { slack: Slack; rates: SlackRates; reporting: Reporting } | undefined;
  retentionDays?: number | null | undefined;
  /** Absent or 0: the help centre is not synced. */
  helpdeskSyncMinutes?: number;
}

/** Starts a worker for each queue, and the periodic tasks. Gives a function that stops those tasks. */
export async function startWorkers(
  services: Services,
  { concurrency, posting, retentionDays, helpdeskSyncMinutes }: WorkersOptions,
): Promise<() => Promise<void>> {
  const { db, bus, tickets, terms, log } = services;
  const { sweepEveryMs } = services.timings;
  const atOnce = (queue: string, usual = concurrency.default): number => concurrency[queue] ?? usual;

  for (const agent of agentsOf(terms))
    bus.handle({ type: "run", agent }, (job, signal) => runJob(job, services, signal), atOnce(agent));
  bus.handle({ type: "remedy" }, (job) => remedyJob(job, services), atOnce("remedies"));
  // Indexing starts now, so that the first ticket need not wait for it.
  const { library, meaning, connectors } = await services.team();
  void meaning?.whenIndexed(library);
  const periodic = [every(sweepEveryMs, tickets.sweep, log)];
  if (connectors.helpdesk && helpdeskSyncMinutes)
    periodic.push(keepArticlesSynced(connectors.helpdesk, helpdeskSyncMinutes * 60_000, services));
  if (posting) {
    const { slack, rates, reporting } = posting;
    bus.handle({ type: "delivery" }, (job) => deliveryJob(job, rates, services, slack), atOnce("posts"));
    bus.handle({ type: "helpdesk" }, (job) => helpdeskJob(job, services, slack), atOnce("helpdesk", 4));
    bus.handle({ type: "incident" }, (job) => incidentJob(job, rates, services, slack), atOnce("incidents", 2));
    const sweepIncidents = async (): Promise<void> => {
      for (const incidentId of await owedIncidents(db)) await bus.send({ type: "incident", incidentId });
    };
    periodic.push(every(sweepEveryMs, sweepIncidents, log));
    const { helpdesk } = connectors;
    if (helpdesk) periodic.push(every(services.timings.helpdeskEveryMs, () => followHelpdesk(helpdesk, services), log));
    // Shadows run one ticket at a time, so that a comparison never takes a model's capacity from live tickets.
    const shadows = atOnce("shadows", terms.mode === "single" ? terms.team.length : 1);
    bus.handle({ type: "shadow_run" }, (job, signal) => runJob(job, services, signal), shadows);
    const prepareReports = (): Promise<void> =>
      startReporting(db, reportWeek(lastWeek(reporting.schedule, new Date())));
    await prepareReports();
    bus.handle({ type: "weekly_report" }, () => weeklyReportJob(reporting, services, slack), 1);
    const weekly = { name: "weekly", ...cronOf(reporting.schedule) };
    const reschedule = (): Promise<void> => prepareReports().then(() => bus.repeat({ type: "weekly_report" }, weekly));
    periodic.push(every(RESCHEDULE_EVERY_MS, reschedule, log));
    periodic.push(every(sweepEveryMs, () => clearErasedBoards(services), log));
    periodic.push(every(sweepEveryMs, services.memory.refresh, log));
    if (retentionDays) periodic.push(every(sweepEveryMs, retention(retentionDays, services), log));
  }
  periodic.push(every(sweepEveryMs, clockRepair(services), log));

  return async () => {
    const running = periodic.map((stop) => stop());
    if (services.isRedisUp()) await Promise.all(running);
  };
}
