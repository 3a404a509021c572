import { z } from "zod";
import { SpendLimit } from "../budget/index.ts";
import { event } from "../event-shape.ts";
import { Report, WordingCheck } from "../facts/index.ts";
import { CustomerMatch, NON_REQUESTS } from "../intake/index.ts";
import { Plan, Review, Task } from "../plans/index.ts";
import { ReplyMeaning } from "../replies/index.ts";

/** What a run is asked to do. Each kind of work by an agent is a run. */
const Assignment = z.object({
  kind: z.enum(["triage", "task", "review", "relay", "compose", "read", "follow_up", "incident"]),
  task: Task,
  /** For triage: it is asked between two waves, about the tasks that are left. */
  betweenWaves: z.literal(true).optional(),
  /** The use of `delegate` that started it. */
  parent: z.object({ runId: z.string(), callId: z.string() }).optional(),
  /** For a relay: the question that it is to answer. */
  answers: z.string().optional(),
  /** For a follow-up: the reply that asked. */
  replyTs: z.string().optional(),
  /** For a review: the desk's policy asked for it, and no plan. */
  automatic: z.literal(true).optional(),
  /** For composing: which reports and decisions the reply is to be true of. */
  basis: z.string().optional(),
  /** It repeats a withdrawn task, with what reviewers said of that. It does not count as a delegation. */
  redo: z.object({ feedback: z.array(z.string()) }).optional(),
});
export type Assignment = z.infer<typeof Assignment>;

const RunOutcome = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("planned"), plan: Plan, customer: CustomerMatch }),
  // Triage found nothing that asks for help.
  z.object({ kind: z.literal("no_request"), what: z.enum(NON_REQUESTS) }),
  z.object({ kind: z.literal("reported"), report: Report }),
  z.object({ kind: z.literal("reviewed"), ...Review.shape }),
  z.object({ kind: z.literal("relayed") }),
  z.object({ kind: z.literal("read"), replies: z.array(ReplyMeaning) }),
  z.object({ kind: z.literal("composed"), reply: z.string(), ...WordingCheck.shape }),
  // `uses`: the runs whose failure was the cause.
  z.object({ kind: z.literal("skipped"), reason: z.string(), uses: z.array(z.string()) }),
  // `outside`: the API or the set-up was at fault, not the work.
  z.object({ kind: z.literal("failed"), reason: z.string(), outside: z.literal(true).optional() }),
  z.object({ kind: z.literal("over_budget"), limit: SpendLimit }),
]);
export type RunOutcome = z.infer<typeof RunOutcome>;

const runId = z.string();
const reason = z.string();
const ids = z.array(z.string());

export const RunEvent = z.discriminatedUnion("type", [
  event("RunQueued", {
    runId,
    ...Assignment.shape,
    /** The runs whose results it is given from the start. */
    uses: ids.optional(),
    /** Why it starts on the rules engine, when its ticket is Claude's. */
    fallback: reason.optional(),
  }),
  event("RunReady", { runId, uses: ids }),
  event("RunRewired", { runId, dependsOn: ids, reviewOf: ids }),
  event("RunClaimed", { runId, attempt: z.int() }),
  event("RunReleased", { runId, reason, cause: z.enum(["outage", "interruption"]).optional() }),
  // Its model is unavailable, so it starts again on the rules engine.
  event("RunRestarted", { runId, reason }),
  event("RunParked", { runId, waits: z.array(z.object({ callId: z.string(), escalationId: z.string() })) }),
  event("RunResumed", { runId }),
  // `madeProgress` is absent for a run that does not count towards `limits.noProgress`.
  event("RunFinished", { runId, outcome: RunOutcome, madeProgress: z.boolean().optional() }),
  event("RunWithdrawn", { runId, reason }),
  event("DelegationRefused", { runId, callId: z.string(), reason }),
]);
export type RunEvent = z.infer<typeof RunEvent>;
