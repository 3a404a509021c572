import { z } from "zod";
import { Person } from "../escalations/index.ts";
import { event } from "../event-shape.ts";
import { CustomerMatch } from "./customer.ts";
import { Attachment, Reading } from "./files.ts";
import { NON_REQUESTS } from "./no-request.ts";
import { SlackThread } from "./source.ts";

const FollowUp = z.object({
  ts: z.string(),
  /** Null for an app. */
  user: z.string().nullable(),
  text: z.string(),
  mentionsBot: z.literal(true).optional(),
  /** The thread that it is in, when that is under one of Backline's own messages in another channel. */
  under: SlackThread.optional(),
});
export type FollowUp = z.infer<typeof FollowUp>;

/** How a reply counts, which is known once it has been read. */
const Standing = z.object({
  /** Its words are part of the ticket. */
  substantive: z.boolean(),
  unread: z.literal(true).optional(),
});

export const ReplyKind = z.enum([
  "question",
  "detail",
  "answer",
  "instruction",
  "retry",
  "rewrite",
  "take_over",
  "remark",
]);
export type ReplyKind = z.infer<typeof ReplyKind>;

const Feedback = z.object({
  by: Person,
  helped: z.boolean(),
  reason: z.string().nullable(),
  /** The reply that the customer should get instead. */
  correction: z.string().optional(),
});
export type Feedback = z.infer<typeof Feedback>;

export const IntakeEvent = z.discriminatedUnion("type", [
  event("TicketEdited", { text: z.string() }),
  event("FollowUpReceived", { ...FollowUp.shape, ...Standing.shape }),
  event("FollowUpChanged", { ...FollowUp.shape, ...Standing.shape }),
  // A harmless reply is one that surely has no bearing on money.
  event("FollowUpRead", { ts: z.string(), kind: ReplyKind, substantive: z.boolean(), isHarmless: z.boolean() }),
  // When a message was last edited, so that an earlier edit which Slack delivers later is ignored.
  event("EditDated", { replyTs: z.string().nullable(), editedAt: z.number() }),
  event("ThreadLimitReached", { limit: z.enum(["replies", "edits", "characters"]) }),
  // `replyTs` is null for the ticket's own post.
  event("FilesAttached", { replyTs: z.string().nullable(), files: z.array(Attachment) }),
  event("AttachmentsRead", { readings: z.array(Reading) }),
  event("RevisionRaised", {}),
  event("CustomerIdentified", { customer: CustomerMatch }),
  // `on` tells the answer that it judged from any later one. Release 0.1.0 stored none.
  event("FeedbackGiven", { ...Feedback.shape, on: z.string().optional() }),
  event("TicketResolved", { by: z.string(), resolution: z.string() }),
  event("TicketTakenOver", { by: z.string() }),
  event("TicketCancelled", { reason: z.string() }),
  event("TakenForNoRequest", { what: z.enum(NON_REQUESTS) }),
  event("TicketRevived", {}),
  // A person said that it is a ticket.
  event("TicketConfirmed", { by: z.string() }),
]);
export type IntakeEvent = z.infer<typeof IntakeEvent>;
