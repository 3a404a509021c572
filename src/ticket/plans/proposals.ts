import { actionsIn, actionsUnder, approvalFor, approvalOf, type TrackedAction } from "../actions/index.ts";
import { isUnsettled, type NewEscalation } from "../escalations/index.ts";
import { type ReportedRun, reportsOf } from "../facts/index.ts";
import { confirmationNeeded } from "../intake/index.ts";
import { currentRuns, escalationsOfKind, isUnconfirmed } from "../lookups.ts";
import { isClosed, type Ticket } from "../state.ts";
import { doubtsAbout } from "./doubts.ts";
import { isReviewed, rejectionUnder } from "./review.ts";

/** Reports whose actions no approver has been asked about. There are none while an earlier remedy is unsettled. */
function pendingProposals(ticket: Ticket): ReportedRun[] {
  if (isUnsettled(ticket)) return [];
  return reportsOf(ticket).filter(
    ({ run, report }) => report.actions.length > 0 && !approvalOf(ticket, run.id) && !rejectionUnder(ticket, run),
  );
}

/** The reports that raise no doubt, and either propose nothing or have a pending proposal. */
export function soundReports(ticket: Ticket, now: Date): ReportedRun[] {
  const pending = new Set(pendingProposals(ticket).map(({ run }) => run));
  return reportsOf(ticket).filter(
    ({ run, report }) =>
      (report.actions.length === 0 || pending.has(run)) && doubtsAbout(run, ticket, now).length === 0,
  );
}

/** One approval for every sound proposal that has passed review. A guessed account is confirmed first. */
export function approvalNeeded(ticket: Ticket, now: Date): NewEscalation | undefined {
  const proposals = soundReports(ticket, now).filter(
    ({ run, report }) => report.actions.length > 0 && isReviewed(ticket, run),
  );
  // When triage failed on a reply, nobody knows whether the reply changes the proposal.
  const unread = currentRuns(ticket).some(({ kind, outcome }) => kind === "triage" && outcome?.kind === "failed");
  const [first] = proposals;
  if (!first || unread || ticket.customer?.status !== "found") return undefined;
  if (isUnconfirmed(ticket)) return confirmationNeeded(ticket, first.run);
  return approvalFor(ticket, proposals, ticket.customer.customer.id);
}

/** Every action that an approver was ever asked about, oldest first, and then those still to be asked about. */
export function actionsOf(ticket: Ticket): TrackedAction[] {
  const asked = escalationsOfKind(ticket, "approval").flatMap((approval) => actionsUnder(ticket, approval));
  const pending = isClosed(ticket) ? [] : actionsIn(pendingProposals(ticket));
  return [...asked, ...pending.map((action): TrackedAction => ({ action, status: "proposed" }))];
}
