import type { CustomerMatch } from "./customer.ts";
import type { Denial, Escalation } from "./escalation.ts";
import type { Feedback, FollowUp, Opening, RemedyEnding, Review, StepResult } from "./events.ts";
import type { Attachment, Reading } from "./files.ts";
import type { ThreadLimit } from "./limits.ts";
import type { NonRequest } from "./no-request.ts";
import type { Task } from "./plan.ts";
import type { Action, Report } from "./report.ts";
import type { Request } from "./requests.ts";
import { currentRuns, isActive, type Run } from "./runs.ts";

export type Status = "working" | "answered" | "escalated" | "resolved" | "cancelled";

/** What stands where an erased ticket had words. */
export const ERASED = "[erased]";

/** Approved actions, carried out in order. */
export interface Remedy {
  escalationId: string;
  customerId: string;
  steps: { action: Action; started: boolean; result: StepResult | null }[];
  attempt: number;
  ending: RemedyEnding | null;
}

/** How far a Slack message has caught up with the ticket. */
export interface Delivery {
  shown: number;
  ts: string | null;
  /** A post was sent and may have landed, so look before posting again. */
  started: boolean;
  /** How many posts and updates have been begun. Each must name the next, so of two senders one is refused. */
  attempts: number;
  /** Until then the last of them may still be on its way, and nobody else may look for it or send it. */
  heldUntil: number | null;
}

export interface Ticket extends Opening {
  openedAt: string;
  /** The position of the last event that this state was folded from. */
  position: number;
  /** The position of the last event that could have changed the blackboard. */
  boardPosition: number;
  /** Raised by anything that changes the card. */
  edition: number;
  /** Raised by a reply or an edit that says something new. */
  revision: number;
  /** Delegations are budgeted by the round, which starts with a person's message. */
  round: number;
  followUps: (FollowUp & { substantive: boolean })[];
  /** How often the post or a reply has been changed. */
  edits: number;
  /** What `edits` was when triage was last queued. */
  editsBeforeTriage: number;
  /** The limit at which Backline stopped reading the thread. */
  threadLimit: ThreadLimit | null;
  /** `replyTs` is null for a file on the post. Triage supplies the reading. */
  attachments: { replyTs: string | null; file: Attachment; reading: Reading | null }[];
  /** The whole text as triage last read it. */
  triaged: string | null;
  customer: CustomerMatch | null;
  goal: string | null;
  runs: Run[];
  requests: Request[];
  /** Each time that a reviewer sent work back. */
  reworks: (Review & { round: number; reviewer: string })[];
  /** Tasks that the budget refused, which a person can still let through. */
  denied: { tasks: Task[]; reason: Denial } | null;
  /** Delegations in a row, in the order that they finished, that brought no new fact. */
  emptyInARow: number;
  /** When some run was at work, as pairs of epoch milliseconds. */
  worked: [from: number, to: number][];
  escalations: Escalation[];
  remedies: Remedy[];
  /** Each person's latest word on the present revision's answer. */
  feedback: Feedback[];
  /** With no text, the person took the ticket over. */
  resolution: { by: string; text: string | null } | null;
  cancellation: string | null;
  /** What it was taken for, until it is revived. It outlasts deletion and erasure, which keeps it out of the report. */
  noRequest: NonRequest | null;
  /** The person who said that it is a ticket. */
  confirmedBy: string | null;
  /** When, and the edition from which its messages are blank. */
  erased: { at: string; edition: number } | null;
  deliveries: Record<string, Delivery>;
}

export interface ReportedRun {
  run: Run;
  report: Report;
}

/** Money in motion, and what went wrong with it, outrank even a deleted post. */
export function statusOf(ticket: Ticket): Status {
  if (ticket.runs.some(isActive) || ticket.remedies.some(({ ending }) => ending === null)) return "working";
  if (ticket.escalations.some(({ status }) => status === "open")) return "escalated";
  if (ticket.cancellation !== null || ticket.noRequest !== null) return "cancelled";
  return ticket.resolution ? "resolved" : "answered";
}

/** Backline starts nothing more on a closed ticket. */
export function isClosed({ resolution, cancellation, noRequest, erased }: Ticket): boolean {
  return resolution !== null || cancellation !== null || noRequest !== null || erased !== null;
}

/** The reports that stand, without what a person has overruled. */
export function reportsOf(ticket: Ticket): ReportedRun[] {
  return currentRuns(ticket).flatMap((run) => {
    return run.outcome?.kind === "reported" ? [{ run, report: standing(run.outcome.report, run.overruledOn) }] : [];
  });
}

function standing(report: Report, overruledOn: readonly string[]): Report {
  if (overruledOn.length === 0) return report;

  const facts = report.facts.filter(({ key }) => !overruledOn.includes(key));
  // Actions rest on the facts, so losing a fact loses them all.
  const actions =
    facts.length < report.facts.length ? [] : report.actions.filter((a) => !overruledOn.includes(a.target));
  return { ...report, facts, actions, recommendation: "A person chose the other side.", reply: "" };
}

/** The post, and every reply that said something. */
export function wholeText(ticket: Ticket): string {
  const replies = ticket.followUps.flatMap(({ ts, text, substantive }) =>
    substantive ? [text, ...snippetsOn(ticket, ts)] : [],
  );
  return [postText(ticket), ...replies].join("\n\n");
}

/** The post, with the text files that came with it. */
function postText(ticket: Ticket): string {
  return [ticket.text, ...snippetsOn(ticket, null)].join("\n\n");
}

/** A file that was shared twice counts where it first appeared. */
export function snippetsOn({ attachments }: Ticket, ts: string | null): string[] {
  return attachments.flatMap(({ replyTs, file, reading }, index) => {
    const first = attachments.findIndex((other) => other.file.id === file.id) === index;
    return first && replyTs === ts && reading?.kind === "text" ? [reading.text] : [];
  });
}
