import { z } from "zod";
import { event } from "../event-shape.ts";

/** The key of the delivery. */
const post = z.string();

export const DeliveryEvent = z.discriminatedUnion("type", [
  event("PostStarted", {
    post,
    attempt: z.int(),
    /** The message that the sender knew of. It edits that in an `update`, and otherwise found it gone. */
    replaces: z.string().nullable(),
    update: z.boolean().optional(),
  }),
  event("PostFailed", { post, attempt: z.int(), mayHaveLanded: z.boolean() }),
  event("PostShown", { post, ts: z.string(), edition: z.int() }),
  event("PostWithheld", { post, reason: z.string(), edition: z.int() }),
]);
export type DeliveryEvent = z.infer<typeof DeliveryEvent>;
