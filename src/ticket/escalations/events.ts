import { z } from "zod";
import { Action } from "../actions/index.ts";
import { event } from "../event-shape.ts";
import { Conflict, Fact } from "../facts/index.ts";
import { causesOf } from "./causes.ts";

export const Person = z.object({ id: z.string(), name: z.string() });
export type Person = z.infer<typeof Person>;

const text = z.string();

export const Decision = z.discriminatedUnion("type", [
  z.object({ type: z.literal("answer"), text }),
  z.object({
    type: z.literal("approve"),
    /** In minor units, by target. An action that is left out is approved as proposed. */
    amounts: z.record(z.string(), z.number()),
    /** The targets of the steps that are not to be done. */
    unticked: z.array(z.string()).optional(),
    /** Why it differs from what was proposed. */
    reason: text.optional(),
  }),
  z.object({ type: z.literal("reject"), reason: text }),
  z.object({ type: z.literal("choose"), side: z.int() }),
  z.object({ type: z.literal("grant"), amount: z.number() }),
  z.object({ type: z.literal("take_over") }),
  z.object({ type: z.literal("resolve"), text, article: z.object({ specialist: text, title: text }).optional() }),
  z.object({ type: z.literal("redirect"), specialist: text, hint: text }),
]);
export type Decision = z.infer<typeof Decision>;

export const DECISION_TYPES = Decision.options.map(({ shape }) => shape.type.value);

const escalationId = z.string();

const Opened = event("EscalationOpened", {
  escalationId,
  /** The sentence that a person reads. */
  reason: text,
  /** What it concerns, as data. Two escalations with the same cause and the same `about` are one, however they are worded. */
  about: z.string().optional(),
});

const EscalationOpened = z.discriminatedUnion("kind", [
  Opened.extend({ kind: z.literal("handover"), cause: z.enum(causesOf("handover")) }),
  Opened.extend({ kind: z.literal("budget"), cause: z.enum(causesOf("budget")) }),
  Opened.extend({ kind: z.literal("conflict"), cause: z.enum(causesOf("conflict")), conflict: Conflict }),
  Opened.extend({
    kind: z.literal("question"),
    cause: z.enum(causesOf("question")),
    choices: z.array(text),
    agent: z.string(),
    runId: z.string(),
  }),
  // A decision on it covers exactly these actions and facts, at the revision that it was opened at.
  Opened.extend({
    kind: z.literal("approval"),
    cause: z.enum(causesOf("approval")),
    actions: z.array(Action),
    facts: z.array(Fact),
    /** The account's other subscriptions, refunds and credits. */
    background: z.array(Fact).optional(),
    /** Empty when a person proposed it. */
    runIds: z.array(z.string()),
    proposedBy: Person.optional(),
    customerId: z.string(),
    /** When an approver was first asked, if a reply withdrew that request and this one repeats it. */
    firstPutAt: z.string().optional(),
  }),
]);

/** An escalation that is about to be opened. */
export type NewEscalation = Fields<z.infer<typeof EscalationOpened>>;
type Fields<Opened> = Opened extends unknown ? Omit<Opened, "type" | "escalationId"> : never;

export const EscalationEvent = z.discriminatedUnion("type", [
  EscalationOpened,
  event("EscalationDecided", { escalationId, by: Person, decision: Decision }),
  event("DecisionRefused", { escalationId, by: Person, tried: z.enum(DECISION_TYPES), reason: text }),
  // After a reply, the same actions are still proposed, so the approval that was on hold stands.
  event("ApprovalRenewed", { escalationId, facts: z.array(Fact), runIds: z.array(z.string()) }),
  // The people who asked are told how it ended.
  event("OutcomeAnnounced", { escalationId, to: z.array(z.string()) }),
  event("EscalationNudged", { escalationId, step: z.enum(["reminder", "backup"]) }),
  event("EscalationExpired", { escalationId }),
  event("EscalationWithdrawn", { escalationId, reason: text }),
  event("ArticleSaved", { by: Person, specialist: z.string(), title: text, body: text }),
]);
export type EscalationEvent = z.infer<typeof EscalationEvent>;
