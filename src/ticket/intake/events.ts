import { z } from "zod";
import { Person } from "../escalations/index.ts";
import { event } from "../event-shape.ts";
import { CustomerMatch } from "./customer.ts";
import { Attachment, Reading } from "./files.ts";
import { NON_REQUESTS } from "./no-request.ts";

const FollowUp = z.object({
  ts: z.string(),
  /** Null for an app. */
  user: z.string().nullable(),
  text: z.string(),
});
export type FollowUp = z.infer<typeof FollowUp>;

const Feedback = z.object({ by: Person, helped: z.boolean(), reason: z.string().nullable() });
export type Feedback = z.infer<typeof Feedback>;

export const IntakeEvent = z.discriminatedUnion("type", [
  event("TicketEdited", { text: z.string() }),
  event("FollowUpReceived", { ...FollowUp.shape, substantive: z.boolean() }),
  event("FollowUpChanged", { ...FollowUp.shape, substantive: z.boolean() }),
  // When a message was last edited, so that an earlier edit which Slack delivers later is ignored.
  event("EditDated", { replyTs: z.string().nullable(), editedAt: z.number() }),
  event("ThreadLimitReached", { limit: z.enum(["replies", "edits", "characters"]) }),
  // `replyTs` is null for the ticket's own post.
  event("FilesAttached", { replyTs: z.string().nullable(), files: z.array(Attachment) }),
  event("AttachmentsRead", { readings: z.array(Reading) }),
  event("RevisionRaised", {}),
  event("CustomerIdentified", { customer: CustomerMatch }),
  event("FeedbackGiven", Feedback.shape),
  event("TicketResolved", { by: z.string(), resolution: z.string() }),
  event("TicketTakenOver", { by: z.string() }),
  event("TicketCancelled", { reason: z.string() }),
  event("TakenForNoRequest", { what: z.enum(NON_REQUESTS) }),
  event("TicketRevived", {}),
  // A person said that it is a ticket.
  event("TicketConfirmed", { by: z.string() }),
]);
export type IntakeEvent = z.infer<typeof IntakeEvent>;
