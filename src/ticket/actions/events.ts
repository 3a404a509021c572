import { z } from "zod";
import { event } from "../event-shape.ts";
import { Action } from "./action.ts";

export const StepResult = z.discriminatedUnion("status", [
  z.object({ status: z.literal("succeeded"), receipt: z.string() }),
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
  // The provider has no handler for it, so a person was asked to do it.
  "by_hand",
  // Another ticket has already asked a person to do it.
  "repeated",
]);
export type RemedyEnding = z.infer<typeof RemedyEnding>;

// A remedy is what one approval allows, so it goes by that approval's id.
const escalationId = z.string();

export const RemedyEvent = z.discriminatedUnion("type", [
  event("RemedyApproved", { escalationId, customerId: z.string(), actions: z.array(Action) }),
  event("RemedyClaimed", { escalationId, attempt: z.int() }),
  event("ActionStarted", { escalationId, step: z.int() }),
  event("ActionEnded", { escalationId, step: z.int(), result: StepResult }),
  event("RemedyEnded", { escalationId, ending: RemedyEnding }),
]);
export type RemedyEvent = z.infer<typeof RemedyEvent>;
