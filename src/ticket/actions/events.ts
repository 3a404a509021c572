import { z } from "zod";
import { event } from "../event-shape.ts";
import { Action } from "./action.ts";

export const StepResult = z.discriminatedUnion("status", [
  // A pending action has been accepted, and may yet succeed or fail.
  z.object({ status: z.enum(["succeeded", "pending"]), receipt: z.string() }),
  z.object({ status: z.enum(["failed", "unknown"]), reason: z.string() }),
]);
export type StepResult = z.infer<typeof StepResult>;

export const RemedyEnding = z.enum([
  // Every step was done, or one did not succeed.
  "finished",
  // The ticket changed or closed before it started.
  "withdrawn",
  // The records changed after it was proposed.
  "lapsed",
  "old_charge",
  // With what its approver approved meanwhile, it is past their limit.
  "over_limit",
  // Slack would not show the thread, which may have called it off.
  "unread",
  // Another ticket's action on the account has an unknown result.
  "blocked",
  // The provider has no handler for it, so a person was asked to do it.
  "by_hand",
  // Another ticket has already asked a person to do it.
  "repeated",
]);
export type RemedyEnding = z.infer<typeof RemedyEnding>;

// A remedy is what one approval allows, so it goes by that approval's id.
const escalationId = z.string();

export const RemedyEvent = z.discriminatedUnion("type", [
  event("RemedyApproved", {
    escalationId,
    customerId: z.string(),
    actions: z.array(Action),
    /** The approver's limits at the time. Null for none, and absent in what release 0.1.0 stored. */
    upTo: z.record(z.string(), z.number()).nullish(),
  }),
  event("RemedyClaimed", { escalationId, attempt: z.int() }),
  event("ActionStarted", { escalationId, step: z.int() }),
  event("ActionEnded", { escalationId, step: z.int(), result: StepResult }),
  event("ActionCheckDue", { escalationId, step: z.int() }),
  event("ActionChecked", { escalationId, step: z.int() }),
  event("RemedyEnded", { escalationId, ending: RemedyEnding }),
]);
export type RemedyEvent = z.infer<typeof RemedyEvent>;
