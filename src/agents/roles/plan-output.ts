import { z } from "zod";
import { NON_REQUESTS } from "../../ticket/intake/index.ts";
import { type Task, taskFor } from "../../ticket/plans/index.ts";

const Kind = z.enum(["request", ...NON_REQUESTS]);
const MAX_QUERIES = 4;
const Ids = z.array(z.string());

// Each task ends with a short field, because a list may stop early when its items end in free text.
const SimpleTask = z.object({
  prompt: z
    .string()
    .describe(
      "Which questions of the ticket are this specialist's, in the ticket's own words and with its ids. Do not diagnose.",
    ),
  queries: z.array(z.string()).describe("One short help-centre search for each of those questions."),
  depends_on: Ids.describe("The specialists whose findings it needs before it can start. Usually empty."),
  how_to: z
    .boolean()
    .describe(
      "True if articles alone can answer it: nothing to look up on an account, and no charge, refund or credit to judge.",
    ),
  facts_only: z
    .boolean()
    .describe(
      "True if it only looks something up for a task that depends on it, and has no question of the customer's to answer.",
    ),
  agent: z.string().describe("The specialist's name."),
});
// Optional fields come last, because a model may skip one that stands before a required field.
const GraphTask = z.object({
  prompt: SimpleTask.shape.prompt,
  agent: SimpleTask.shape.agent,
  id: z.string().optional().describe("A name that other tasks can depend on. The default is the specialist's."),
  review_of: Ids.optional().describe("For a review, the ids of the tasks that it checks."),
  depends_on: Ids.optional().describe("The ids of the tasks whose findings it needs first."),
});
const AnyTask = GraphTask.extend(SimpleTask.pick({ queries: true, how_to: true, facts_only: true }).partial().shape);
export type TaskOutput = z.infer<typeof AnyTask>;

/** One task for each specialist, so its name is the task's id. */
export const PlanOutput = z.object({
  kind: Kind.describe(
    "request, unless the message asks for nothing: an automatic reply, a notice that a ticket is solved, bare thanks, or office chatter. If unsure, request.",
  ),
  language: z
    .string()
    .describe(
      'The English name of the language to answer the customer in, such as "German". A colleague may relay their words in another.',
    ),
  tasks: z.array(SimpleTask).describe("One for each specialist needed, in the order that the customer asked."),
  unowned: z
    .string()
    .describe("Any request in the ticket that no specialist covers, which a person then takes. Usually empty."),
  ask_customer: z
    .string()
    .describe(
      "Only when the ticket is too vague for anyone to start on, and you give no tasks: a short, friendly message in the customer's language that asks for what is missing. Otherwise empty.",
    ),
});

/** After a reply or an edit. */
export const ChangesOutput = PlanOutput.omit({ kind: true }).extend({
  dropped: Ids.describe("The specialists whose work no longer applies."),
});

/** Between waves. */
export const RestOutput = z.object({ tasks: z.array(GraphTask).describe("The tasks that are still to run.") });

export const AnyPlanOutput = z.object({
  kind: z.string().toLowerCase().pipe(Kind).default("request"),
  tasks: z.array(AnyTask),
  language: z.string().default(""),
  ask_customer: z.string().default(""),
  unowned: z.string().default(""),
  dropped: z.array(z.string()).default([]),
});

export function agentNamed(name: string): string {
  return name.trim().toLowerCase();
}

/** A task with no id goes by its agent's name, and that agent's next by the name and a number. */
export function tasksFrom(written: readonly TaskOutput[]): Task[] {
  return written.map(
    (
      { id, agent: name, prompt, queries = [], how_to, facts_only, depends_on = [], review_of: reviewOf = [] },
      index,
    ) => {
      const agent = agentNamed(name);
      const before = written.slice(0, index).filter((other) => !other.id && agentNamed(other.agent) === agent).length;
      const dependsOn = [...new Set([...depends_on, ...reviewOf])];
      const searched = [...new Set(queries.map((query) => query.trim()).filter(Boolean))].slice(0, MAX_QUERIES);
      return taskFor(agent, prompt, {
        id: id || (before > 0 ? `${agent}-${before + 1}` : agent),
        dependsOn,
        reviewOf,
        ...(how_to && { howTo: true }),
        // With nothing that depends on it, its findings would reach nobody.
        ...(facts_only && written.some((other) => other.depends_on?.includes(agent)) && { factsOnly: true }),
        ...(searched.length > 0 && { queries: searched }),
      });
    },
  );
}

export function taskOutput({ id, agent, prompt, queries, dependsOn, reviewOf }: Task): TaskOutput {
  return { id, review_of: reviewOf, prompt, queries, depends_on: dependsOn, agent };
}
