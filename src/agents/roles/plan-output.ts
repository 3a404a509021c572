import { z } from "zod";
import { NON_REQUESTS } from "../../ticket/intake/index.ts";
import { type Task, taskFor } from "../../ticket/plans/index.ts";

const Ids = z.array(z.string()).optional();

const Kind = z.enum(["request", ...NON_REQUESTS]);
const MAX_QUERIES = 4;

// Each task ends with a short field, because a list may stop early when its items end in free text.
const SimpleTask = z.object({ prompt: z.string(), queries: z.array(z.string()), depends_on: Ids, agent: z.string() });
const GraphTask = z.object({ id: z.string().optional(), review_of: Ids, ...SimpleTask.omit({ queries: true }).shape });
export type TaskOutput = z.infer<typeof GraphTask> & { queries?: string[] | undefined };

/** One task for each specialist, so its name is the task's id. */
export const PlanOutput = z.object({ kind: Kind, tasks: z.array(SimpleTask), unowned: z.string() });

/** After a reply or an edit. */
export const ChangesOutput = PlanOutput.omit({ kind: true }).extend({ dropped: z.array(z.string()) });

/** Between waves. */
export const RestOutput = z.object({ tasks: z.array(GraphTask) });

export const AnyPlanOutput = z.object({
  kind: z.string().toLowerCase().pipe(Kind).default("request"),
  tasks: z.array(GraphTask.extend({ queries: z.array(z.string()).optional() })),
  unowned: z.string().default(""),
  dropped: z.array(z.string()).default([]),
});

export function agentNamed(name: string): string {
  return name.trim().toLowerCase();
}

/** A task with no id goes by its agent's name, and that agent's next by the name and a number. */
export function tasksFrom(written: readonly TaskOutput[]): Task[] {
  return written.map(({ id, agent: name, prompt, queries = [], depends_on = [], review_of: reviewOf = [] }, index) => {
    const agent = agentNamed(name);
    const before = written.slice(0, index).filter((other) => !other.id && agentNamed(other.agent) === agent).length;
    const dependsOn = [...new Set([...depends_on, ...reviewOf])];
    const searched = [...new Set(queries.map((query) => query.trim()).filter(Boolean))].slice(0, MAX_QUERIES);
    return taskFor(agent, prompt, {
      id: id || (before > 0 ? `${agent}-${before + 1}` : agent),
      dependsOn,
      reviewOf,
      ...(searched.length > 0 && { queries: searched }),
    });
  });
}

export function taskOutput({ id, agent, prompt, queries, dependsOn, reviewOf }: Task): TaskOutput {
  return { id, review_of: reviewOf, prompt, queries, depends_on: dependsOn, agent };
}
