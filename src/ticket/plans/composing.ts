import { describeAction, kindOf, type TrackedAction } from "../actions/index.ts";
import { rulesOf } from "../escalations/index.ts";
import { type ReportedRun, reportsOf } from "../facts/index.ts";
import type { ThreadReply } from "../intake/index.ts";
import { currentRuns, openEscalations } from "../lookups.ts";
import type { Assignment, Run } from "../runs/index.ts";
import type { Ticket } from "../state.ts";
import { doubts } from "./doubts.ts";
import { COMPOSER, taskFor } from "./plan.ts";
import { actionsOf, approvalNeeded } from "./proposals.ts";

/** The reports whose words go to the customer. A specialist that delegates writes for its child too. */
export function replyParts(ticket: Ticket): ReportedRun[] {
  return reportsOf(ticket).filter(
    ({ run, report }) => !run.parent && !run.task.factsOnly && report.reply.trim() !== "",
  );
}

/** What the customer is told of: each action on their account that is proposed, rejected or done. */
export function actionsToTell(ticket: Ticket): TrackedAction[] {
  const told = actionsOf(ticket).filter(
    ({ action, status }) => status !== "withdrawn" && kindOf(action).forCustomer(action),
  );
  // A rejection is no news to the customer once something else has been proposed in its place.
  const isReplaced = ({ action, status }: TrackedAction, index: number): boolean =>
    status === "rejected" && told.slice(index + 1).some((later) => later.action.target === action.target);
  return told.filter((tracked, index) => !isReplaced(tracked, index));
}

function basisOfReply(ticket: Ticket): string {
  const parts = replyParts(ticket).map(({ run }) => run.id);
  const actions = actionsToTell(ticket).map(({ action, status }) => [describeAction(action), status]);
  return JSON.stringify([parts, actions, ...rewritesAsked(ticket).map(({ position }) => position)]);
}

/** The replies that ask for the draft in other words, oldest first. */
export function rewritesAsked({ followUps }: Ticket): ThreadReply[] {
  return followUps.filter(({ kind }) => kind === "rewrite");
}

/** The run that composes the reply for the reports and decisions as they are now. */
export function currentComposition(ticket: Ticket): Run | undefined {
  const compositions = currentRuns(ticket).filter(({ kind }) => kind === "compose");
  const basis = compositions.length > 0 ? basisOfReply(ticket) : undefined;
  return compositions.findLast((run) => run.basis === basis);
}

/** One part with no decision is already a whole reply. A ticket that goes to a person gets none. */
export function compositionNeeded(ticket: Ticket): Assignment | undefined {
  const parts = replyParts(ticket);
  const hasActions = actionsToTell(ticket).length > 0 || parts.some(({ report }) => report.actions.length > 0);
  if (ticket.engine !== "claude" || parts.some(({ report }) => report.engine !== "claude")) return undefined;
  const isWhole = parts.length < (rewritesAsked(ticket).length > 0 ? 1 : 2) && !hasActions;
  if (isWhole || currentComposition(ticket)) return undefined;
  const inTrouble = openEscalations(ticket).some((open) => rulesOf(open).alertsApprover) && !approvalNeeded(ticket);
  if (inTrouble || doubts(ticket)) return undefined;
  return { kind: "compose", task: taskFor(COMPOSER, ""), basis: basisOfReply(ticket) };
}
