import { isSameData } from "../../common/same-data.ts";
import { capitalised, listed } from "../../common/words.ts";
import type { Decision, Escalation, EscalationOf, NewEscalation } from "../escalations/index.ts";
import type { Fact, ReportedRun } from "../facts/index.ts";
import { escalationsOfKind, openEscalations } from "../lookups.ts";
import type { Ticket } from "../state.ts";
import { type Action, amountOf, describeAction, kindOf, withAmount } from "./action.ts";
import type { Remedy } from "./fold.ts";
import type { Money } from "./money.ts";

export type Approval = EscalationOf<"approval">;

export type ActionStatus = "proposed" | "approved" | "rejected" | "withdrawn" | "succeeded" | "failed" | "unknown";

export interface TrackedAction {
  action: Action;
  status: ActionStatus;
  /** Backline cannot do it, and does not know whether a person has. */
  byHand?: boolean;
  /** The provider has accepted it, and has yet to say how it ended. */
  isPending?: boolean;
  /** What was proposed, when an approver lowered it. */
  loweredFrom?: Money | undefined;
}

export function remedyOf({ remedies }: Ticket, escalationId: string): Remedy | undefined {
  return remedies.find((remedy) => remedy.escalationId === escalationId);
}

/** It has steps left, and is not waiting for one to settle. */
export function isUnderWay({ ending, steps }: Remedy): boolean {
  return ending === null && !steps.some(({ result }) => result?.status === "pending");
}

export type Approving = Decision & { type: "approve" };

/** The steps that were left ticked, at the amounts that were given. */
export function approvedActions({ actions }: Approval, { amounts, unticked = [] }: Approving): Action[] {
  return actions.flatMap((action) =>
    unticked.includes(action.target) ? [] : withAmount(action, amounts[action.target]),
  );
}

/** Whether a run asked for these actions in the middle of its work, and waits for their result. */
export function isAwaitedByRun(actions: readonly Action[]): boolean {
  return actions.some((action) => kindOf(action).provider === "mcp");
}

/** An approval of what a person or finished reports proposed. No run waits for it. */
export function isProposal(escalation: Escalation): escalation is Approval {
  return escalation.kind === "approval" && !isAwaitedByRun(escalation.actions);
}

/** An approval that was withdrawn, or that dates from before the latest reply and was never decided, is asked for again. */
function mustBeAskedAgain(ticket: Ticket, { id, status, revision }: Approval): boolean {
  if (status === "expired" || status === "open") return revision < ticket.revision;
  return status === "withdrawn" || remedyOf(ticket, id)?.ending === "withdrawn";
}

/** The approval that covers what a run proposed. */
export function approvalOf(ticket: Ticket, runId: string): Approval | undefined {
  return ticket.escalations
    .filter(isProposal)
    .find((approval) => approval.runIds.includes(runId) && !mustBeAskedAgain(ticket, approval));
}

/** Each action once. Payments go first, so that a subscription is not ended when its refund cannot be paid. */
export function actionsIn(proposals: readonly ReportedRun[]): Action[] {
  const all = proposals.flatMap(({ report }) => report.actions);
  const distinct = [...new Map(all.map((action) => [describeAction(action), action])).values()];
  return distinct.toSorted((a, b) => Number(amountOf(b) !== undefined) - Number(amountOf(a) !== undefined));
}

/** One approval for all of these proposals. */
export function approvalFor(
  ticket: Ticket,
  proposals: readonly ReportedRun[],
  customerId: string,
): NewEscalation & { kind: "approval" } {
  const actions = actionsIn(proposals);
  const who = capitalised(listed([...new Set(proposals.map(({ run }) => run.agent))]));
  const distinct = (facts: Fact[]): Fact[] => [...new Map(facts.map((fact) => [fact.key, fact])).values()];
  return {
    kind: "approval",
    cause: "approval",
    reason: `${who} proposes: ${actions.map(describeAction).join("; ")}.`,
    actions,
    facts: distinct(proposals.flatMap(({ report }) => report.facts)),
    background: distinct(proposals.flatMap(({ report }) => report.background ?? [])),
    runIds: proposals.map(({ run }) => run.id),
    customerId,
    ...inheritedDeadlines(ticket.escalations.findLast(isProposal), actions),
  };
}

/** When a reply withdrew an approval of the same actions, its deadlines go on running. */
export function inheritedDeadlines(last: Approval | undefined, actions: readonly Action[]): { firstPutAt?: string } {
  const askedAgain = last?.status === "withdrawn" && isSameData(last.actions, actions);
  return askedAgain ? { firstPutAt: last.firstPutAt ?? last.openedAt } : {};
}

export function actionsUnder(ticket: Ticket, approval: Approval): TrackedAction[] {
  const remedy = remedyOf(ticket, approval.id);
  if (!remedy) {
    const rejected = approval.decided?.decision.type === "reject";
    const status = approval.status === "open" ? "proposed" : rejected ? "rejected" : "withdrawn";
    return approval.actions.map((action) => ({ action, status }));
  }
  const byHand = remedy.ending === "by_hand";
  const untried = remedy.ending === null || byHand ? "approved" : "withdrawn";
  return approval.actions.map((proposed): TrackedAction => {
    const step = remedy.steps.find(({ action }) => action.target === proposed.target);
    if (!step) return { action: proposed, status: "rejected" };
    const { action, result } = step;
    const loweredFrom = amountOf(action)?.minor === amountOf(proposed)?.minor ? undefined : amountOf(proposed);
    if (result?.status === "pending") return { action, status: "approved", isPending: true, loweredFrom };
    return { action, status: result?.status ?? untried, byHand, loweredFrom };
  });
}

/** Those that people made under "Propose…", and that are waiting or have been decided. */
export function proposalsByPeople(ticket: Ticket): Approval[] {
  return escalationsOfKind(ticket, "approval").filter(
    (approval) =>
      approval.proposedBy &&
      approval.status !== "expired" &&
      (approval.status === "open" || !mustBeAskedAgain(ticket, approval)),
  );
}

export function hasStarted({ steps }: Remedy): boolean {
  return steps.some(({ started }) => started);
}

/** An approver has been asked, or has approved what is not yet done. */
export function isMoneyWaiting(ticket: Ticket): boolean {
  return openEscalations(ticket).some(isProposal) || ticket.remedies.some(({ ending }) => ending === null);
}
