import { approvalNeeded } from "./approval.ts";
import { admitDelegations } from "./budget.ts";
import type { CustomerMatch } from "./customer.ts";
import type { Draft } from "./draft.ts";
import { type Escalation, followsAnApproval, openEscalations } from "./escalation.ts";
import { blocker, declined, declinedRuns, doubts } from "./needs.ts";
import { type Plan, planFault, type Task } from "./plan.ts";
import { currentRuns, isClosed, isDelegation, isUnfinished, type Run, statusOf } from "./state.ts";

export const LOOKING_AGAIN = "Backline is looking at the ticket again.";

/** An escalation that stands only for as long as the findings call for it. */
function followsFromFindings(escalation: Escalation): boolean {
  return escalation.kind !== "question" && escalation.kind !== "approval" && !followsAnApproval(escalation);
}

/** What follows once nothing is under way: delegate, escalate or answer. */
export function advance(draft: Draft): void {
  const { ticket, now } = draft;
  if (isClosed(ticket) || ticket.runs.some(isUnfinished) || statusOf(ticket) === "working") return;

  const blocked = blocker(ticket);
  const [orphan] = declinedRuns(ticket);
  const untried = ticket.team.find((name) => !currentRuns(ticket).some(({ agent }) => agent === name));
  if (!blocked && orphan && untried && ticket.mode === "team") {
    delegate(draft, [{ agent: untried, prompt: orphan.prompt, replaces: orphan.id }]);
    return;
  }

  if (blocked?.kind === "conflict") draft.withdrawEscalations(({ kind }) => kind === "approval", blocked.reason);
  const approval = blocked ? undefined : approvalNeeded(ticket, now);
  if (approval) {
    draft.withdrawEscalations(({ cause }) => cause === "expired" || cause === "lapsed", "There is a new proposal.");
    draft.escalate(approval);
  }

  // An escalation that still holds is left alone, so that talk in the thread does not call people twice.
  const need = blocked ?? doubts(ticket, now);
  draft.withdrawEscalations(
    (open) => followsFromFindings(open) && open.reason !== need?.reason,
    "It no longer applies.",
  );
  if (need && !openEscalations(draft.ticket).some(({ reason }) => reason === need.reason)) draft.escalate(need);
  if (statusOf(draft.ticket) === "answered") draft.add({ type: "TicketAnswered" });
}

/** Each task takes the place of its specialist's earlier work. */
export function delegate(draft: Draft, tasks: readonly Task[]): void {
  if (tasks.length > 0) {
    const admission = admitDelegations(draft.ticket, tasks.length);
    if (admission.admitted) {
      draft.withdrawEscalations(followsFromFindings, LOOKING_AGAIN);
      draft.withdrawRuns((run) => tasks.some(({ agent }) => agent === run.agent), LOOKING_AGAIN);
      for (const task of tasks) draft.queue(task);
    } else {
      draft.add({ type: "DelegationDenied", tasks: [...tasks], reason: admission.reason });
    }
  }
  advance(draft);
}

export function startPlan(draft: Draft, plan: Plan, found: CustomerMatch): void {
  const usable = planFault(plan, draft.ticket) === undefined;
  if (usable) draft.withdrawRuns((run) => isDelegation(run) && plan.dropped.includes(run.agent), LOOKING_AGAIN);

  const planned = usable ? plan.tasks : [];
  const others = [...identifyCustomer(draft, found), ...(draft.ticket.denied?.tasks ?? [])];
  const unplanned = others.filter((task, index) => {
    return ![...planned, ...others.slice(0, index)].some(({ agent }) => agent === task.agent);
  });
  delegate(draft, [...planned, ...unplanned]);
}

/** Records a change of customer, and gives the tasks that were done for another account or none. */
export function identifyCustomer(
  draft: Draft,
  found: CustomerMatch,
  spare: (run: Run) => boolean = () => false,
): Task[] {
  const { customer: known } = draft.ticket;
  // An account that is already known outlives a failed lookup, and a second match that a person has ruled out.
  const chosen = draft.ticket.escalations.some(({ kind, decided }) => kind === "question" && decided);
  const stands =
    known?.status === "found" &&
    (found.status === "lookup_failed" ||
      (found.status === "several" && chosen && found.candidates.some(({ id }) => id === known.customer.id)));
  if (stands || JSON.stringify(known) === JSON.stringify(found)) return [];

  draft.add({ type: "CustomerIdentified", customer: found });
  if (known?.status !== "found" && found.status !== "found" && found.status !== "several") return [];

  const stale = currentRuns(draft.ticket).filter((run) => isDelegation(run) && !declined(run) && !spare(run));
  // Withdrawn now, whatever the budget says next: another account's findings must never stand.
  draft.withdrawRuns((run) => stale.includes(run), LOOKING_AGAIN);
  return stale.map(({ agent, prompt }) => ({ agent, prompt }));
}
