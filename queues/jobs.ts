import type { JobsOptions } from "bullmq";
import { z } from "zod";

/** A run's job is dropped while the queue holds another for the same run and `resumedAfter`. */
interface RunIds {
  ticketId: number;
  runId: string;
  resumedAfter: number;
}

export type Job =
  | ({ type: "run"; agent: string } & RunIds)
  | ({ type: "shadow_run" } & RunIds)
  | { type: "remedy"; ticketId: number; escalationId: string }
  | { type: "delivery"; ticketId: number }
  | { type: "helpdesk"; ticketId: number }
  | { type: "incident"; incidentId: number }
  | { type: "weekly_report" };

/** What picks a queue. Each agent has one of its own for its runs. */
export type Route = { type: "run"; agent: string } | { type: Exclude<Job["type"], "run"> };

const RunData = z.object({ ticketId: z.int(), runId: z.string() });

/** What Redis holds of each type of job. It is ids only, so Redis never holds work that the journal lacks. */
export const JOB_DATA = {
  run: RunData,
  shadow_run: RunData,
  remedy: z.object({ ticketId: z.int(), escalationId: z.string() }),
  delivery: z.object({ ticketId: z.int() }),
  helpdesk: z.object({ ticketId: z.int() }),
  incident: z.object({ incidentId: z.int() }),
  weekly_report: z.object({}),
} satisfies Record<Job["type"], z.ZodObject>;

export type JobData<Type extends Job["type"]> = z.infer<(typeof JOB_DATA)[Type]>;

/** The names appear in settings and metrics, so they never change. */
const QUEUES = {
  shadow_run: "shadows",
  remedy: "remedies",
  delivery: "posts",
  helpdesk: "helpdesk",
  incident: "incidents",
  weekly_report: "reports",
};

export function queueOf(route: Route): string {
  return route.type === "run" ? `runs-${route.agent}` : QUEUES[route.type];
}

/** How a job is told from a copy of itself, since owed work is sent again until it is done. */
export function deduplicationOf(job: Job): JobsOptions {
  switch (job.type) {
    case "run":
    case "shadow_run":
      return { jobId: `ticket-${job.ticketId}-${job.runId}-${job.resumedAfter}` };
    case "remedy":
      return { jobId: `ticket-${job.ticketId}-${job.escalationId}` };
    case "delivery":
    case "helpdesk":
      // One sender for each ticket: changes that arrive during a delivery collapse into one more.
      return { deduplication: { id: `ticket-${job.ticketId}`, keepLastIfActive: true } };
    case "incident":
      return { deduplication: { id: `incident-${job.incidentId}`, keepLastIfActive: true } };
    case "weekly_report":
      return { jobId: "overdue" };
  }
}
