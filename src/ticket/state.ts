import type { CustomerMatch } from "./customer.ts";
import type { Escalation, FollowUp, Opening, RunOutcome } from "./events.ts";
import { TRIAGE } from "./plan.ts";
import type { Report } from "./report.ts";

export type Status = "working" | "answered" | "escalated" | "resolved" | "cancelled";

export interface Run {
  id: string;
  agent: string;
  prompt: string;
  /** The run whose task this one took over, after "outside my scope". */
  replaces: string | null;
  status: "queued" | "running" | "finished" | "withdrawn";
  /** Raised by each claim. Only the latest attempt may write. */
  attempt: number;
  claimedAt: string | null;
  /** Why the last attempt went back to the queue. */
  setback: string | null;
  outcome: RunOutcome | null;
  finishedAt: string | null;
}

/** The Slack card is behind for as long as `shown` is less than `edition`. */
export interface Card {
  edition: number;
  shown: number;
  ts: string | null;
  /** A post was sent and may have landed, so look before posting again. */
  postStarted: boolean;
}

export interface Ticket extends Opening {
  openedAt: string;
  /** How many events this state was folded from. */
  position: number;
  /** The position of the last report, which is the last time that the blackboard could have changed. */
  boardPosition: number;
  status: Status;
  edited: boolean;
  followUps: FollowUp[];
  customer: CustomerMatch | null;
  runs: Run[];
  /** Delegations in a row, in the order that they finished, that brought no new fact. */
  emptyInARow: number;
  /** When some run was at work, as pairs of epoch milliseconds. */
  worked: [from: number, to: number][];
  escalation: Escalation | null;
  resolution: { by: string; text: string } | null;
  cancellation: string | null;
  card: Card;
}

export interface ReportedRun {
  run: Run;
  report: Report;
}

export function isUnfinished({ status }: Run): boolean {
  return status === "queued" || status === "running";
}

export function delegations({ runs }: Ticket): Run[] {
  return runs.filter(({ agent }) => agent !== TRIAGE);
}

/** The specialists that were given a task, in that order. */
export function specialistsOf(ticket: Ticket): string[] {
  return [...new Set(delegations(ticket).map(({ agent }) => agent))];
}

export function reportsOf({ runs }: Ticket): ReportedRun[] {
  return runs.flatMap((run) => (run.outcome?.kind === "reported" ? [{ run, report: run.outcome.report }] : []));
}
