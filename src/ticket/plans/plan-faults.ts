import { GENERALIST, isReview, type Mode, type Plan, REVIEWER, type Task } from "./plan.ts";

/** Reviews are not delegations, so they need a bound of their own. */
const MAX_REVIEWS = 8;

interface Roster {
  team: readonly string[];
  mode: Mode;
}

/** Why the plan cannot run, in words that its author can act on. `earlier` are the tasks that came before it. */
export function planFault(
  { tasks }: Pick<Plan, "tasks">,
  roster: Roster,
  earlier: readonly Task[] = [],
): string | undefined {
  const ids = tasks.map(({ id }) => id);
  const twice = ids.find((id, index) => ids.indexOf(id) < index);
  if (twice) return `Two tasks have the id "${twice}".`;
  const all = [...tasks, ...earlier.filter(({ id }) => !ids.includes(id))];
  if (all.filter(isReview).length > MAX_REVIEWS) return `A plan can have ${MAX_REVIEWS} reviews at most.`;

  const cycle = cycleIn(all);
  return (
    tasks.map((task) => taskFault(task, all, roster)).find(Boolean) ??
    (cycle && `The tasks wait on each other in a cycle: ${cycle.join(" → ")}.`)
  );
}

function taskFault(task: Task, tasks: readonly Task[], { team, mode }: Roster): string | undefined {
  const { id, agent, prompt, dependsOn, reviewOf } = task;
  if (agent === REVIEWER && !isReview(task)) return `The reviewer's task "${id}" needs review_of.`;
  if (![...team, REVIEWER, ...(mode === "single" ? [GENERALIST] : [])].includes(agent))
    return `There is no specialist called "${agent}". Choose from: ${team.join(", ")}.`;
  if (prompt.trim() === "" && !isReview(task)) return `The task for ${agent} is empty.`;

  const unknown = dependsOn.find((other) => !tasks.some((one) => one.id === other));
  if (unknown !== undefined) return `"${id}" waits on "${unknown}", and there is no task with that id.`;
  const review = tasks.find((other) => reviewOf.includes(other.id) && isReview(other));
  return review && `"${id}" reviews "${review.id}", which is itself a review.`;
}

function cycleIn(tasks: readonly Task[]): string[] | undefined {
  const cleared = new Set<string>();
  function visit(id: string, path: readonly string[]): string[] | undefined {
    if (path.includes(id)) return [...path.slice(path.indexOf(id)), id];
    if (cleared.has(id)) return undefined;
    for (const next of tasks.find((task) => task.id === id)?.dependsOn ?? []) {
      const cycle = visit(next, [...path, id]);
      if (cycle) return cycle;
    }
    cleared.add(id);
    return undefined;
  }
  return tasks.map(({ id }) => visit(id, [])).find(Boolean);
}
