import type { Folds } from "../event-shape.ts";
import type { SlackThread } from "../intake/index.ts";
import type { HelpdeskConversation, HelpdeskEvent, PlannedNote, SentReply } from "./events.ts";

export interface HelpdeskState {
  conversation: HelpdeskConversation | null;
  /** The Slack post's own words, once the conversation has taken their place in `text`. */
  postText: string | null;
  /** The position at which it last brought news that an approver must see, or 0. */
  newsPosition: number;
  /** Why the helpdesk ticket has not been read. */
  whyUnread: string | null;
  /** The helpdesk ticket is to be read again. */
  isStale: boolean;
  laterCards: SlackThread[];
  /** Agents' first reply to each of the customer's requests. */
  sent: (SentReply & { at: string })[];
  notes: PlannedNote[];
}

export const NO_HELPDESK: HelpdeskState = {
  conversation: null,
  postText: null,
  newsPosition: 0,
  whyUnread: null,
  isStale: false,
  laterCards: [],
  sent: [],
  notes: [],
};

export const helpdeskFolds: Folds<HelpdeskEvent> = {
  ConversationRead: ({ postText, text, position }, { conversation, isNews }) => ({
    ...(isNews && { newsPosition: position }),
    conversation,
    text: conversation.text,
    postText: postText ?? text,
    whyUnread: null,
    isStale: false,
  }),
  ConversationMissed: (_, { reason, mayPass }) => ({ whyUnread: reason, isStale: mayPass }),
  CardRepeated: ({ laterCards }, { thread }) => ({ laterCards: [...laterCards, thread], isStale: true }),
  ReplySent: ({ sent }, { type: _, ...reply }) => ({ sent: [...sent, reply] }),
  NotePlanned: ({ notes }, { type: _, at: __, ...note }) => ({ notes: [...notes, note] }),
  TicketReopened: () => ({ resolution: null }),
};
