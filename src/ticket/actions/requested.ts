import { capitalised } from "../../common/words.ts";
import type { Changes } from "../changes.ts";
import { escalationsOfKind } from "../lookups.ts";
import type { Run } from "../runs/index.ts";
import type { Ticket } from "../state.ts";
import { type Action, describeAction, isSameAction } from "./action.ts";
import { type Approval, inheritedDeadlines, remedyOf } from "./approvals.ts";

// A run can ask for an action in the middle of its work, as it does for an MCP call. It parks until the result is in.

function approvalsOf(ticket: Ticket, action: Action): Approval[] {
  return escalationsOfKind(ticket, "approval").filter(({ actions }) => actions.some((a) => isSameAction(a, action)));
}

/**
 * The approval that settles this request, or nothing when an approver must be asked. It is found by the action and not by
 * the run, so a task that is done again gets the earlier result and nothing is sent twice.
 */
export function standingApproval(ticket: Ticket, run: Run, action: Action): Approval | undefined {
  return approvalsOf(ticket, action).findLast(({ id, status, revision, decided }) => {
    const remedy = remedyOf(ticket, id);
    const result = remedy?.steps[0]?.result;
    if (status === "open" || remedy?.ending === null || (result && result.status !== "failed")) return true;

    // A refusal or a failure holds until the ticket changes, and always for the run that was waiting on it.
    const refusedOrFailed = decided?.decision.type === "reject" || result?.status === "failed";
    if (refusedOrFailed && revision === ticket.revision) return true;
    return (refusedOrFailed || status === "expired") && run.waits.some(({ escalationId }) => escalationId === id);
  });
}

/** Gives the id of the approval that the run is to wait on. */
export function requestAction(changes: Changes, run: Run, action: Action): string {
  const { ticket } = changes;
  const standing = standingApproval(ticket, run, action);
  if (standing) return standing.id;

  const order = describeAction(action);
  return changes.escalate({
    kind: "approval",
    cause: "approval",
    reason: `${capitalised(run.agent)} asks to ${order.charAt(0).toLowerCase()}${order.slice(1)}.`,
    actions: [action],
    facts: [],
    runIds: [run.id],
    customerId: ticket.customer?.status === "found" ? ticket.customer.customer.id : "",
    ...inheritedDeadlines(approvalsOf(ticket, action).at(-1), [action]),
  });
}
