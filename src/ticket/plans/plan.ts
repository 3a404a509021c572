import { z } from "zod";
import { BILLING_ACTION_TYPES } from "../actions/index.ts";
import { Search } from "../facts/index.ts";
import type { Assignment } from "../runs/index.ts";

/** The name of the run that writes the plan. No specialist may take it. */
export const TRIAGE = "triage";

/** The one agent that does every specialist's work in `single` mode. */
export const GENERALIST = "generalist";

/** The agent that checks others' work. It is never given a task of its own. */
export const REVIEWER = "reviewer";

/** The agent that writes one reply from the specialists' parts. */
export const COMPOSER = "composer";

/** `team`: triage picks the specialists. `fanout`: all of them, always. `single`: the generalist alone. */
export const MODES = ["team", "single", "fanout"] as const;

export type Mode = (typeof MODES)[number];

/** How a graph of tasks is run. A desk sets the defaults, and a plan can override them. */
export const Policy = z.strictObject({
  mode: z.enum(["full", "wave"]).default("full"),
  onFailure: z.enum(["fail_fast", "skip_dependents", "continue"]).default("skip_dependents"),
  maxRework: z.int().min(0).max(4).default(2),
  /** What is reviewed without the plan asking for it. */
  review: z.enum(["money", "all", "none"]).default("money"),
});
export type Policy = z.infer<typeof Policy>;

/** What the ticket and its replies say should be done with money, as the rules engine reads them. */
export const Wishes = z.object({
  /** Each with the question or reply that asks for it. */
  asked: z.array(
    z.object({ type: z.enum(BILLING_ACTION_TYPES), words: z.string(), isPartial: z.boolean().optional() }),
  ),
  declined: z.array(z.enum(BILLING_ACTION_TYPES)),
});
export type Wishes = z.infer<typeof Wishes>;

export const Task = z.object({
  id: z.string(),
  agent: z.string(),
  /** The specialist's part of the ticket. */
  prompt: z.string(),
  /** What triage searched for on its behalf, one for each question. The plan has the results. */
  queries: z.array(z.string()).optional(),
  /** Articles alone can answer it, and it asks for no decision about money. */
  howTo: z.literal(true).optional(),
  wishes: Wishes.optional(),
  /** It looks something up for another task, and has no part in the draft. */
  factsOnly: z.literal(true).optional(),
  /** Task ids. It includes those in `reviewOf`. */
  dependsOn: z.array(z.string()),
  reviewOf: z.array(z.string()),
  /** The run whose task this one takes over, after "outside my scope". */
  replaces: z.string().optional(),
  /** It adds to its specialist's earlier work, where a task would usually take that work's place. */
  alongside: z.literal(true).optional(),
});
export type Task = z.infer<typeof Task>;

/** The fields of the desk's policy that a plan overrides. They have no defaults, which would override the rest. */
const PolicyChanges = z
  .object({
    mode: Policy.shape.mode.unwrap(),
    onFailure: Policy.shape.onFailure.unwrap(),
    maxRework: Policy.shape.maxRework.unwrap(),
    review: Policy.shape.review.unwrap(),
  })
  .partial();

/** After a reply or an edit, a plan holds only the changes: a specialist that it does not name keeps its findings. */
export const Plan = z.object({
  goal: z.string().optional(),
  policy: PolicyChanges.optional(),
  tasks: z.array(Task),
  /** Specialists that the ticket no longer needs. */
  dropped: z.array(z.string()),
  /** What the ticket asks that no specialist covers, which a person must take. */
  unowned: z.string().nullable(),
  searches: z.array(Search).optional(),
  /** The customer's language, by its English name. */
  language: z.string().optional(),
  /** What to ask the customer, when the ticket is too vague to work on. */
  questionForCustomer: z.string().optional(),
  /** The customer threatens a chargeback or legal action. */
  threat: z.literal(true).optional(),
});
export type Plan = z.infer<typeof Plan>;

export function taskFor(agent: string, prompt: string, rest: Partial<Task> = {}): Task {
  return { id: agent, agent, prompt, dependsOn: [], reviewOf: [], ...rest };
}

export function isReview({ reviewOf }: Pick<Task, "reviewOf">): boolean {
  return reviewOf.length > 0;
}

/** Where a prompt asks for an upstream task's facts, as in {{outage.answer}}. */
export const PLACEHOLDER = /\{\{\s*([^{}\s]+)\.answer\s*\}\}/g;

export const TRIAGING: Assignment = { kind: "triage", task: taskFor(TRIAGE, "") };

export function assignmentOf(task: Task): Assignment {
  return { kind: isReview(task) ? "review" : "task", task };
}
