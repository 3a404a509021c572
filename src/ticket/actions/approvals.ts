import { isSameData } from "../../common/same-data.ts";
import { capitalised, listed } from "../../common/words.ts";
import type { Escalation, EscalationOf, NewEscalation } from "../escalations/index.ts";
import type { ReportedRun } from "../facts/index.ts";
import type { Ticket } from "../state.ts";
import { type Action, amountOf, describeAction, kindOf } from "./action.ts";
import type { Remedy } from "./fold.ts";

export type Approval = EscalationOf<"approval">;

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

/** Whether a run asked for these actions in the middle of its work, and waits for their result. */
export function isAwaitedByRun(actions: readonly Action[]): boolean {
  return actions.some((action) => kindOf(action).provider === "mcp");
}

/** An approval of what finished reports proposed. No run waits for it. */
export function isProposal(escalation: Escalation): escalation is Approval {
  return escalation.kind === "approval" && !isAwaitedByRun(escalation.actions);
}

/** An approval that was withdrawn, or that expired before the latest reply, is asked for again. */
function mustBeAskedAgain(ticket: Ticket, { id, status, revision }: Approval): boolean {
  if (status === "expired") return revision < ticket.revision;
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
export function approvalFor(ticket: Ticket, proposals: readonly ReportedRun[], customerId: string): NewEscalation {
  const actions = actionsIn(proposals);
  const who = capitalised(listed([...new Set(proposals.map(({ run }) => run.agent))]));
  return {
    kind: "approval",
    cause: "approval",
    reason: `${who} proposes: ${actions.map(describeAction).join("; ")}.`,
    actions,
    facts: [...new Map(proposals.flatMap(({ report }) => report.facts).map((fact) => [fact.key, fact])).values()],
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
  const pending = remedy.ending === null || byHand ? "approved" : "withdrawn";
  return remedy.steps.map(({ action, result }) => ({ action, status: result?.status ?? pending, byHand }));
}
