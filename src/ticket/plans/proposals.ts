import { isSameData } from "../../common/same-data.ts";
import {
  type Action,
  actionsIn,
  actionsUnder,
  approvalFor,
  approvalOf,
  describeAction,
  isSameAction,
  proposalsByPeople,
  type TrackedAction,
} from "../actions/index.ts";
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
  return reportsOf(ticket)
    .filter(
      ({ run, report }) => report.actions.length > 0 && !approvalOf(ticket, run.id) && !rejectionUnder(ticket, run),
    )
    .map(({ run, report }) => ({
      run,
      report: { ...report, actions: report.actions.filter((one) => !isSettled(ticket, one)) },
    }))
    .filter(({ report }) => report.actions.length > 0);
}

/** A specialist cannot propose again what an approver has decided, even at a lower amount, or compete with a person's proposal. */
function isSettled(ticket: Ticket, action: Action): boolean {
  const decided = escalationsOfKind(ticket, "approval").flatMap((approval) =>
    actionsUnder(ticket, approval).flatMap(({ action: asDecided, status }, step) =>
      status === "rejected" || status === "succeeded" ? [asDecided, approval.actions[step] ?? asDecided] : [],
    ),
  );
  return (
    decided.some((earlier) => describeAction(earlier) === describeAction(action)) ||
    proposalsByPeople(ticket).some(({ actions }) => actions.some(({ target }) => target === action.target))
  );
}

/** The reports that raise no doubt, and either propose nothing or have a pending proposal. */
export function soundReports(ticket: Ticket): ReportedRun[] {
  const proposingNothing = reportsOf(ticket).filter(({ report }) => report.actions.length === 0);
  return [...proposingNothing, ...pendingProposals(ticket)].filter(({ run }) => doubtsAbout(run, ticket).length === 0);
}

/** One approval for every sound proposal that has passed review. A guessed account is confirmed first. */
export function approvalNeeded(ticket: Ticket): NewEscalation | undefined {
  const proposals = soundReports(ticket).filter(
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
  const isWaiting = (action: Action): boolean =>
    asked.some((one) => one.status === "proposed" && isSameData(one.action, action));
  const unasked = actionsIn(pendingProposals(ticket)).filter((action) => !isWaiting(action));
  if (!isClosed(ticket)) return [...asked, ...unasked.map((action): TrackedAction => ({ action, status: "proposed" }))];
  const dropped = unasked.filter((action) => !asked.some((one) => isSameAction(one.action, action)));
  return [...asked, ...dropped.map((action): TrackedAction => ({ action, status: "withdrawn" }))];
}
