import { admitDelegations } from "./budget.ts";
import { isConfirmation } from "./confirmation.ts";
import type { CustomerMatch } from "./customer.ts";
import type { Draft } from "./draft.ts";
import { blockedRuns } from "./graph.ts";
import { invalidate } from "./invalidate.ts";
import { declined } from "./needs.ts";
import { isReview, type Plan, type Task } from "./plan.ts";
import { isDelegation, plannedRuns, type Run } from "./runs.ts";
import { delegate, LOOKING_AGAIN } from "./schedule.ts";
import type { Ticket } from "./state.ts";

/** Work to do again. `tasks` are new delegations, and `undone` had only used their results. */
export interface Redoing {
  tasks: Task[];
  undone: Run[];
}

export function startPlan(draft: Draft, plan: Plan, found: CustomerMatch): void {
  const { goal, policy } = plan;
  if (goal !== undefined || policy !== undefined)
    draft.add({ type: "PlanAdopted", goal, policy: { ...draft.ticket.policy, ...policy } });

  const dropped = (run: Run): boolean => isDelegation(run) && !run.parent && plan.dropped.includes(run.agent);
  const undone = invalidate(draft, dropped, LOOKING_AGAIN);
  const stale = identifyCustomer(draft, found);
  const others = [...stale.tasks, ...(draft.ticket.denied?.tasks ?? [])];
  const unplanned = others.filter(({ id, agent }, index) => {
    const planned = plan.tasks.some((task) => task.agent === agent || task.id === id);
    return !planned && !others.slice(0, index).some((task) => task.id === id);
  });
  delegate(draft, [...plan.tasks, ...unplanned], [...undone, ...stale.undone]);
}

/** Between waves, the plan lists the tasks that are left. One that has already run is never run again. */
export function continuePlan(draft: Draft, { tasks }: Plan): void {
  const waiting = blockedRuns(draft.ticket);
  const begun = plannedRuns(draft.ticket).filter((run) => !waiting.includes(run));
  const wording = ({ id, agent, prompt, dependsOn, reviewOf }: Task): string =>
    JSON.stringify([id, agent, prompt, dependsOn.toSorted(), reviewOf.toSorted()]);
  const kept = waiting.filter((run) => tasks.some((task) => wording(task) === wording(run.task)));

  const changed = tasks.filter(({ id }) => ![...begun, ...kept].some(({ task }) => task.id === id));
  const size = changed.filter((task) => !isReview(task)).length;

  // Changes that the budget refuses leave the old tasks where they are.
  if (size === 0 || admitDelegations(draft.ticket, size).admitted)
    draft.withdrawRuns(
      (run) => waiting.includes(run) && !kept.includes(run),
      "The planner changed the rest of the plan.",
    );
  delegate(
    draft,
    changed.map((task) => ({ ...task, alongside: true })),
  );
}

/** Records a change of customer, and gives the work that was done for another account or none. */
export function identifyCustomer(
  draft: Draft,
  found: CustomerMatch,
  spare: (run: Run) => boolean = () => false,
): Redoing {
  const nothing = { tasks: [], undone: [] };
  const { customer: known } = draft.ticket;
  if (stands(draft.ticket, found) || JSON.stringify(known) === JSON.stringify(found)) return nothing;

  draft.add({ type: "CustomerIdentified", customer: found });
  if (known?.status === "found" && found.status === "found" && known.customer.id === found.customer.id) {
    // The findings hold, but a question about the account has had its answer.
    if (!found.guessedFrom) draft.withdrawEscalations(isConfirmation, "The account is now known.");
    return nothing;
  }
  if (known?.status !== "found" && found.status !== "found" && found.status !== "several") return nothing;

  const stale = plannedRuns(draft.ticket).filter(
    (run) => isDelegation(run) && run.status !== "blocked" && !declined(run) && !spare(run),
  );
  // Withdrawn now, whatever the budget says next: another account's findings must never stand.
  const undone = invalidate(draft, (run) => stale.includes(run), LOOKING_AGAIN);
  return { tasks: stale.map(({ task }) => ({ ...task, alongside: true })), undone };
}

/** Whether what is known outlives a new lookup. It outlives one that failed, and whatever a person has ruled out. */
function stands({ customer: known, escalations }: Ticket, found: CustomerMatch): boolean {
  const ids = idsOf(found);
  const isGuess = "guessedFrom" in found;
  switch (known?.status) {
    case "found": {
      if (found.status === "lookup_failed") return true;
      if (!ids.includes(known.customer.id) || known.guessedFrom) return false;
      if (found.status === "found") return known.confirmed === true;
      return escalations.some(({ kind, decided }) => kind === "question" && decided);
    }
    case "ruled_out":
      return found.status === "lookup_failed" || (isGuess && found.status === "found" && ids.includes(known.id));
    // An open question keeps its choices, though the records that describe them have moved on.
    case "several":
      return "guessedFrom" in known === isGuess && idsOf(known).join() === ids.join();
    default:
      return false;
  }
}

function idsOf(match: CustomerMatch): string[] {
  if (match.status === "several") return match.candidates.map(({ id }) => id).toSorted();
  return match.status === "found" ? [match.customer.id] : [];
}
