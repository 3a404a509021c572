import { z } from "zod";
import { NON_REQUESTS } from "../ticket/no-request.ts";
import { type Task, taskFor } from "../ticket/plan.ts";

const Ids = z.array(z.string()).optional();

// Each task ends with a short field, because a list may stop early when its items end in free text.
const SimpleTask = z.object({ prompt: z.string(), depends_on: Ids, agent: z.string() });
const GraphTask = z.object({ id: z.string().optional(), review_of: Ids, ...SimpleTask.shape });
export type TaskOutput = z.infer<typeof GraphTask>;

/** One task for each specialist, so its name is the task's id. */
export const PlanOutput = z.object({ tasks: z.array(SimpleTask), unowned: z.string() });
export type PlanOutput = z.infer<typeof PlanOutput>;

/** After a reply or an edit. */
export const ChangesOutput = PlanOutput.extend({ dropped: z.array(z.string()) });
export type ChangesOutput = z.infer<typeof ChangesOutput>;

/** Between waves. */
export const RestOutput = z.object({ tasks: z.array(GraphTask) });

export const AnyPlanOutput = RestOutput.extend({
  kind: z.enum(["request", ...NON_REQUESTS]).default("request"),
  unowned: z.string().default(""),
  dropped: z.array(z.string()).default([]),
});

export function agentNamed(name: string): string {
  return name.trim().toLowerCase();
}

/** A task with no id goes by its agent's name, and that agent's next by the name and a number. */
export function tasksFrom(written: readonly TaskOutput[]): Task[] {
  return written.map(({ id, agent: name, prompt, depends_on = [], review_of: reviewOf = [] }, index) => {
    const agent = agentNamed(name);
    const before = written.slice(0, index).filter((other) => !other.id && agentNamed(other.agent) === agent).length;
    const dependsOn = [...new Set([...depends_on, ...reviewOf])];
    return taskFor(agent, prompt, { id: id || (before > 0 ? `${agent}-${before + 1}` : agent), dependsOn, reviewOf });
  });
}

export function taskOutput({ id, agent, prompt, dependsOn, reviewOf }: Task): TaskOutput {
  return { id, review_of: reviewOf, prompt, depends_on: dependsOn, agent };
}
