import { admitDelegations } from "../budget/index.ts";
import type { Changes } from "../changes.ts";
import type { CustomerMatch } from "../intake/index.ts";
import { isDelegation } from "../lookups.ts";
import type { Run } from "../runs/index.ts";
import { identifyCustomer } from "./customer-change.ts";
import { blockedRuns, plannedRuns } from "./graph.ts";
import { invalidate } from "./invalidate.ts";
import { isReview, type Plan, type Task } from "./plan.ts";
import { delegate, LOOKING_AGAIN } from "./schedule.ts";

export function startPlan(changes: Changes, plan: Plan, found: CustomerMatch): void {
  const { goal, policy } = plan;
  if (goal !== undefined || policy !== undefined)
    changes.add({ type: "PlanAdopted", goal, policy: { ...changes.ticket.policy, ...policy } });

  const dropped = (run: Run): boolean => isDelegation(run) && !run.parent && plan.dropped.includes(run.agent);
  const undone = invalidate(changes, dropped, LOOKING_AGAIN);
  const stale = identifyCustomer(changes, found);
  const others = [...stale.tasks, ...(changes.ticket.denied?.tasks ?? [])];
  const unplanned = others.filter(({ id, agent }, index) => {
    const planned = plan.tasks.some((task) => task.agent === agent || task.id === id);
    return !planned && !others.slice(0, index).some((task) => task.id === id);
  });
  delegate(changes, [...plan.tasks, ...unplanned], [...undone, ...stale.undone]);
}

/** Between waves, the plan lists the tasks that are left. One that has already run is never run again. */
export function continuePlan(changes: Changes, { tasks }: Plan): void {
  const waiting = blockedRuns(changes.ticket);
  const begun = plannedRuns(changes.ticket).filter((run) => !waiting.includes(run));
  const wording = ({ id, agent, prompt, dependsOn, reviewOf }: Task): string =>
    JSON.stringify([id, agent, prompt, dependsOn.toSorted(), reviewOf.toSorted()]);
  const kept = waiting.filter((run) => tasks.some((task) => wording(task) === wording(run.task)));

  const changed = tasks.filter(({ id }) => ![...begun, ...kept].some(({ task }) => task.id === id));
  const size = changed.filter((task) => !isReview(task)).length;

  // Changes that the budget refuses leave the old tasks where they are.
  if (size === 0 || admitDelegations(changes.ticket, size).admitted)
    changes.withdrawRuns(
      (run) => waiting.includes(run) && !kept.includes(run),
      "The planner changed the rest of the plan.",
    );
  delegate(
    changes,
    changed.map((task) => ({ ...task, alongside: true })),
  );
}
