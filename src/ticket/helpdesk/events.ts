import { z } from "zod";
import { event } from "../event-shape.ts";
import { Fact } from "../facts/index.ts";
import { SlackThread } from "../intake/index.ts";

export const HELPDESK_NAMES = { zendesk: "Zendesk", intercom: "Intercom" } as const;

/** The helpdesk's ticket that a post links to. */
export const HelpdeskLink = z.object({ system: z.enum(["zendesk", "intercom"]), id: z.string(), url: z.string() });
export type HelpdeskLink = z.infer<typeof HelpdeskLink>;

/** A helpdesk ticket as it was last read. */
const Conversation = z.object({
  /** What agents call it. */
  number: z.string(),
  /** Its subject, its requester and their latest messages, laid out as an email. It takes the place of the post's text. */
  text: z.string(),
  /** The customer's latest message, and its id. */
  latest: z.string(),
  latestId: z.string(),
  requesterEmail: z.string().optional(),
  /** What the customer and agents wrote before that. */
  earlier: z.string(),
  /** The requester's organisation, or else their name. */
  company: z.string(),
  /** Private notes, as internal facts. */
  notes: z.array(Fact),
  isOpen: z.boolean(),
  /** An agent has written since the customer did. */
  isAnswered: z.boolean(),
  isCutShort: z.boolean(),
  readAt: z.string(),
});
export type HelpdeskConversation = z.infer<typeof Conversation>;

const SentReply = z.object({
  messageId: z.string(),
  text: z.string(),
  /** Null when there was no draft to use. */
  draft: z.object({ use: z.enum(["as_is", "edited", "unused"]), nearness: z.number() }).nullable(),
  /** The ticket had been handed over, so an approver is asked whether this should be an article. */
  isOffered: z.boolean(),
});
export type SentReply = z.infer<typeof SentReply>;

const PlannedNote = z.object({
  key: z.string(),
  /** For a receipt: the approval whose actions have ended. */
  receiptFor: z.string().optional(),
  /** The draft and sources that it was planned for. The same again need no second note. */
  says: z.string(),
});
export type PlannedNote = z.infer<typeof PlannedNote>;

export const HelpdeskEvent = z.discriminatedUnion("type", [
  // `isNews`: it has a note or a customer's message that the ticket lacked.
  event("ConversationRead", { conversation: Conversation, isNews: z.boolean() }),
  // `mayPass`: the helpdesk may answer later, so it is tried again.
  event("ConversationMissed", { reason: z.string(), mayPass: z.boolean() }),
  // A later post links to the same helpdesk ticket.
  event("CardRepeated", { thread: SlackThread }),
  event("ReplySent", SentReply.shape),
  event("NotePlanned", PlannedNote.shape),
  event("TicketReopened", {}),
]);
export type HelpdeskEvent = z.infer<typeof HelpdeskEvent>;
