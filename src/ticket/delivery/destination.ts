import { z } from "zod";

/** A place where a ticket is shown. */
export const Destination = z.discriminatedUnion("kind", [
  // It gets the card, and a message for each question, approval and reminder.
  z.object({ kind: z.literal("thread"), channel: z.string(), ts: z.string() }),
  // It gets the card at its top level, and those messages in the card's thread.
  z.object({ kind: z.literal("channel"), channel: z.string() }),
  // It gets private notes.
  z.object({ kind: z.literal("helpdesk") }),
  // It gets a copy of each escalation.
  z.object({ kind: z.literal("escalations"), channel: z.string() }),
]);
export type Destination = z.infer<typeof Destination>;
