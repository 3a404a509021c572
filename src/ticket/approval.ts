import { confirmationNeeded, isUnconfirmed } from "./confirmation.ts";
import { type EscalationOf, escalationsOfKind, isProposal, isUnsettled, type Need } from "./escalation.ts";
import { doubtsAbout } from "./needs.ts";
import { type Action, describeAction } from "./report.ts";
import { isReviewed, rejectionUnder } from "./review.ts";
import { currentRuns } from "./runs.ts";
import { isClosed, type Remedy, type ReportedRun, reportsOf, type Ticket } from "./state.ts";
import { capitalised, listed } from "./words.ts";

export type ActionStatus = "proposed" | "approved" | "rejected" | "withdrawn" | "succeeded" | "failed" | "unknown";

export interface TrackedAction {
  action: Action;
  status: ActionStatus;
  /** Backline cannot do it, and does not know whether a person has. */
  byHand?: boolean;
}

export function remedyOf({ remedies }: Ticket, escalationId: string): Remedy | undefined {
  return remedies.find((remedy) => remedy.escalationId === escalationId);
}

/** An approval that was withdrawn, or that expired before the latest reply, leaves its proposal still to be put. */
function wasWithdrawn(ticket: Ticket, { id, status, revision }: EscalationOf<"approval">): boolean {
  if (status === "expired") return revision < ticket.revision;
  return status === "withdrawn" || remedyOf(ticket, id)?.ending === "withdrawn";
}

/** The approval that a run's proposals stand or fell with. */
export function approvalOf(ticket: Ticket, runId: string): EscalationOf<"approval"> | undefined {
  return ticket.escalations.filter(isProposal).find((one) => one.runIds.includes(runId) && !wasWithdrawn(ticket, one));
}

function unputProposals(ticket: Ticket): ReportedRun[] {
  if (isUnsettled(ticket)) return [];
  return reportsOf(ticket).filter(
    ({ run, report }) => report.actions.length > 0 && !approvalOf(ticket, run.id) && !rejectionUnder(ticket, run),
  );
}

/** Each once, and refunds first, so that a subscription is not ended when its refund cannot be paid. */
function actionsIn(proposals: readonly ReportedRun[]): Action[] {
  const all = proposals.flatMap(({ report }) => report.actions);
  const distinct = [...new Map(all.map((action) => [describeAction(action), action])).values()];
  return distinct.toSorted((a, b) => Number(b.type === "refund") - Number(a.type === "refund"));
}

/** The reports that raise no doubt, without proposals that have been put already or cannot be now. */
export function soundReports(ticket: Ticket, now: Date): ReportedRun[] {
  const unput = new Set(unputProposals(ticket).map(({ run }) => run));
  return reportsOf(ticket).filter(
    ({ run, report }) => (report.actions.length === 0 || unput.has(run)) && doubtsAbout(run, ticket, now).length === 0,
  );
}

/** One approval for every sound proposal that nobody has been asked about. A guessed account is confirmed first. */
export function approvalNeeded(ticket: Ticket, now: Date): Need | undefined {
  const proposals = soundReports(ticket, now).filter(
    ({ run, report }) => report.actions.length > 0 && isReviewed(ticket, run),
  );
  // When triage failed on a reply, nobody knows whether the reply changes the proposal.
  const unread = currentRuns(ticket).some(({ kind, outcome }) => kind === "triage" && outcome?.kind === "failed");
  const [first] = proposals;
  if (!first || unread || ticket.customer?.status !== "found") return undefined;
  if (isUnconfirmed(ticket)) return confirmationNeeded(ticket, first.run);

  const actions = actionsIn(proposals);
  const who = capitalised(listed([...new Set(proposals.map(({ run }) => run.agent))]));
  const last = ticket.escalations.findLast(isProposal);
  const putAgain = last?.status === "withdrawn" && JSON.stringify(last.actions) === JSON.stringify(actions);
  return {
    kind: "approval",
    cause: "approval",
    reason: `${who} proposes: ${actions.map(describeAction).join("; ")}.`,
    actions,
    facts: [...new Map(proposals.flatMap(({ report }) => report.facts).map((fact) => [fact.key, fact])).values()],
    runIds: proposals.map(({ run }) => run.id),
    customerId: ticket.customer.customer.id,
    ...(putAgain && { firstPutAt: last.firstPutAt ?? last.openedAt }),
  };
}

export function actionsUnder(ticket: Ticket, approval: EscalationOf<"approval">): TrackedAction[] {
  const remedy = remedyOf(ticket, approval.id);
  if (!remedy) {
    const status = approval.status === "open" ? "proposed" : approval.status === "decided" ? "rejected" : "withdrawn";
    return approval.actions.map((action) => ({ action, status }));
  }
  const byHand = remedy.ending === "by_hand";
  const pending = remedy.ending === null || byHand ? "approved" : "withdrawn";
  return remedy.steps.map(({ action, result }) => ({ action, status: result?.status ?? pending, byHand }));
}

/** Every action that was ever put to a person, oldest first, and then those that have not been. */
export function actionsOf(ticket: Ticket): TrackedAction[] {
  const put = escalationsOfKind(ticket, "approval").flatMap((approval) => actionsUnder(ticket, approval));
  const unput = isClosed(ticket) ? [] : actionsIn(unputProposals(ticket));
  return [...put, ...unput.map((action): TrackedAction => ({ action, status: "proposed" }))];
}

export function actionsDone(ticket: Ticket): Action[] {
  return actionsOf(ticket).flatMap(({ action, status }) => (status === "succeeded" ? [action] : []));
}
