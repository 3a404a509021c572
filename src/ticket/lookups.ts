import type { Escalation, EscalationKind, EscalationOf } from "./escalations/index.ts";
import type { EngineName } from "./facts/index.ts";
import type { Run } from "./runs/index.ts";
import type { Ticket } from "./state.ts";

// Plain lookups on a ticket, which every folder needs.

/** Reading a reply, answering one and investigating an incident go on beside the ticket's work, and change neither its status nor its findings. */
export function isAside({ kind }: Pick<Run, "kind">): boolean {
  return kind === "read" || kind === "follow_up" || kind === "incident";
}

export function currentRuns({ runs }: Ticket): Run[] {
  return runs.filter((run) => run.status !== "withdrawn" && !isAside(run));
}

export function findRun({ runs }: Ticket, runId: string | undefined): Run | undefined {
  return runs.find(({ id }) => id === runId);
}

export function isActive({ status }: Run): boolean {
  return status === "queued" || status === "running";
}

export function isUnfinished({ status }: Run): boolean {
  return status !== "finished" && status !== "withdrawn";
}

export function isDelegation({ kind }: Run): boolean {
  return kind === "task";
}

/** It may yet go on, if a person grants more. */
export function isOverBudget({ outcome }: Run): boolean {
  return outcome?.kind === "over_budget";
}

/** Whoever needs its result must go on waiting. */
export function isPending(run: Run): boolean {
  return isUnfinished(run) || isOverBudget(run);
}

export function hasFailed({ outcome }: Run): boolean {
  return outcome?.kind === "failed" || outcome?.kind === "skipped";
}

export function engineOf({ engine }: Ticket, { fallback }: Run): EngineName {
  return fallback === null ? engine : "rules";
}

/** The specialists that were ever given a task, in that order. */
export function specialistsOf({ runs }: Ticket): string[] {
  return [...new Set(runs.filter(isDelegation).map(({ agent }) => agent))];
}

export function openEscalations({ escalations }: Ticket): Escalation[] {
  return escalations.filter(({ status }) => status === "open");
}

export function escalationsOfKind<Kind extends EscalationKind>(
  { escalations }: Ticket,
  kind: Kind,
): EscalationOf<Kind>[] {
  return escalations.filter((escalation): escalation is EscalationOf<Kind> => escalation.kind === kind);
}

export function findEscalation({ escalations }: Ticket, id: string): Escalation | undefined {
  return escalations.find((escalation) => escalation.id === id);
}

/** The account was matched by name or domain, and no person has confirmed it. */
export function isUnconfirmed({ customer }: Ticket): boolean {
  return customer?.status === "found" && customer.guessedFrom !== undefined;
}

export function hasUnreadReply({ followUps }: Ticket): boolean {
  return followUps.some(({ kind }) => kind === null);
}

/** The ticket has changed since this approval was asked for, and Backline has yet to finish looking again. */
export function isOnHold({ revision: current }: Ticket, { kind, status, revision }: Escalation): boolean {
  return kind === "approval" && status === "open" && revision < current;
}
