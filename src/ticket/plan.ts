import { z } from "zod";
import type { Search } from "./searches.ts";

/** The name of the run that writes the plan. No specialist may take it. */
export const TRIAGE = "triage";

/** The one agent that does every specialist's work in `single` mode. */
export const GENERALIST = "generalist";

/** The agent that checks others' work. It is never given a task of its own. */
export const REVIEWER = "reviewer";

/** `team`: triage picks the specialists. `fanout`: all of them, always. `single`: the generalist alone. */
export const MODES = ["team", "single", "fanout"] as const;
export type Mode = (typeof MODES)[number];

/** Reviews are not delegations, so they need a bound of their own. */
const MAX_REVIEWS = 8;

/** How a graph of tasks is run. A desk sets the defaults, and a plan can override them. */
export const Policy = z.strictObject({
  mode: z.enum(["full", "wave"]).default("full"),
  onFailure: z.enum(["fail_fast", "skip_dependents", "continue"]).default("skip_dependents"),
  maxRework: z.int().min(0).max(4).default(2),
  /** What is reviewed without the plan asking for it. */
  review: z.enum(["money", "all", "none"]).default("money"),
});
export type Policy = z.infer<typeof Policy>;

export interface Task {
  id: string;
  agent: string;
  /** Self-contained: the specialist sees this and not the ticket. */
  prompt: string;
  /** What triage searched for on its behalf, one for each question. The plan has the results. */
  queries?: string[] | undefined;
  /** It looks something up for another task, and has no part in the draft. */
  factsOnly?: true | undefined;
  /** Task ids. It includes those in `reviewOf`. */
  dependsOn: string[];
  reviewOf: string[];
  /** The run whose task this one takes over, after "outside my scope". */
  replaces?: string | undefined;
  /** It adds to its specialist's earlier work, where a task would usually take that work's place. */
  alongside?: true | undefined;
}

/** After a reply or an edit, a plan holds only the changes: a specialist that it does not name keeps its findings. */
export interface Plan {
  goal?: string | undefined;
  policy?: Partial<Policy> | undefined;
  tasks: Task[];
  /** Specialists that the ticket no longer needs. */
  dropped: string[];
  /** What the ticket asks that no specialist covers, which a person must take. */
  unowned: string | null;
  searches?: Search[] | undefined;
  /** The customer threatens a chargeback or legal action. */
  threat?: true | undefined;
}

export function taskFor(agent: string, prompt: string, rest: Partial<Task> = {}): Task {
  return { id: agent, agent, prompt, dependsOn: [], reviewOf: [], ...rest };
}

export function isReview({ reviewOf }: Pick<Task, "reviewOf">): boolean {
  return reviewOf.length > 0;
}

/** Where a prompt asks for an upstream task's facts, as in {{outage.answer}}. */
export const PLACEHOLDER = /\{\{\s*([^{}\s]+)\.answer\s*\}\}/g;

interface Cast {
  team: readonly string[];
  mode: Mode;
}

/** Why the plan cannot run, in words that its author can act on. `earlier` are the tasks that came before it. */
export function planFault(
  { tasks }: Pick<Plan, "tasks">,
  cast: Cast,
  earlier: readonly Task[] = [],
): string | undefined {
  const ids = tasks.map(({ id }) => id);
  const twice = ids.find((id, index) => ids.indexOf(id) < index);
  if (twice) return `Two tasks have the id "${twice}".`;
  const all = [...tasks, ...earlier.filter(({ id }) => !ids.includes(id))];
  if (all.filter(isReview).length > MAX_REVIEWS) return `A plan can have ${MAX_REVIEWS} reviews at most.`;

  const cycle = cycleIn(all);
  return (
    tasks.map((task) => taskFault(task, all, cast)).find(Boolean) ??
    (cycle && `The tasks wait on each other in a cycle: ${cycle.join(" → ")}.`)
  );
}

function taskFault(task: Task, tasks: readonly Task[], { team, mode }: Cast): string | undefined {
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
