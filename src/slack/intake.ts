import { z } from "zod";
import type { Command, ThreadMessage } from "../ticket/commands.ts";
import { DELETED, type SlackThread } from "../ticket/intake/index.ts";
import { type Identity, isColleague } from "./identity.ts";
import type { NewTicket } from "./inbox.ts";
import { messageFiles } from "./message-files.ts";
import { mentions, messageLinks, messageText } from "./message-text.ts";

const optional = z.string().nullish();

const Message = z.looseObject({
  ts: z.string(),
  subtype: optional,
  thread_ts: optional,
  user: optional,
  user_team: optional,
  team: optional,
  bot_id: optional,
  edited: z.looseObject({ ts: optional }).nullish(),
});
type Message = z.infer<typeof Message>;

const Envelope = z.object({
  is_ext_shared_channel: z.boolean().nullish(),
  event: Message.extend({
    type: z.enum(["message", "app_mention"]),
    channel: z.string(),
    channel_type: optional,
    deleted_ts: optional,
    message: Message.optional(),
    previous_message: z.looseObject({ thread_ts: optional }).optional(),
  }),
});

/** Helpdesks, workflows and email arrive with these. Other subtypes are Slack's own notices, such as a join. */
const WRITTEN_SUBTYPES = new Set(["bot_message", "file_share", "me_message", "thread_broadcast"]);

export type Arrival =
  | ({ kind: "ticket" } & NewTicket)
  | {
      kind: "update";
      thread: SlackThread;
      command: Command;
      /** For an edit that may have overtaken its post: the ticket to open if there is none yet. */
      overtaken?: NewTicket;
      /** For a reply that may have overtaken its post, which must then be read from Slack. */
      mayBeEarly?: boolean;
      /** For a reply that mentions Backline: what to do if its thread is no ticket. */
      otherwise?: Arrival;
    }
  /** A mention of Backline with no other words. */
  | { kind: "call"; thread: SlackThread; ts: string; user: string }
  /** A mention in a channel that is shared with another organisation. Its writer may be an outsider. */
  | { kind: "shared"; post: NewTicket; user: string; parentTs: string | undefined };

/** Slack retries an event for up to five minutes. */
const RETRIED_FOR_SECONDS = 360;

export interface IntakeRules {
  identity: Identity;
  /** Absent: every channel that the bot is in. */
  channels: readonly string[] | undefined;
}

/** What an Events API envelope means for Backline, which is usually nothing. */
export function arrivalOf(body: unknown, { identity, channels }: IntakeRules): Arrival | undefined {
  const envelope = Envelope.safeParse(body).data;
  if (!envelope) return undefined;

  const { event, is_ext_shared_channel: shared } = envelope;
  const { channel } = event;
  const message: Message = event.message ?? event;
  const update = (ts: string, command: Command) => ({ kind: "update", thread: { channel, ts }, command }) as const;

  // A deleted post that has replies stays behind as a tombstone.
  const deleted = message.subtype === "tombstone" ? message.ts : event.deleted_ts;
  if (deleted) {
    const thread = event.previous_message?.thread_ts ?? deleted;
    const reply = { type: "ChangeFollowUp", ts: deleted, user: null, text: "" } as const;
    return update(thread, thread === deleted ? { type: "CancelTicket", reason: DELETED } : reply);
  }

  const direct = channel.startsWith("D") || event.channel_type === "im" || event.channel_type === "mpim";
  if (direct) return undefined;
  if (message.bot_id === identity.botId || message.user === identity.userId) return undefined;
  if (!isColleague(message.user_team ?? message.team, identity, shared === false)) return undefined;
  if (message.subtype && !WRITTEN_SUBTYPES.has(message.subtype)) return undefined;

  const text = messageText(message, identity.userId);
  const mentionsBot = mentions(message, identity.userId) || undefined;
  if (text === "" && !mentionsBot) return undefined;

  const { ts, thread_ts: parent } = message;
  const isReply = parent && parent !== ts;
  const person = message.bot_id ? null : (message.user ?? null);
  const said = { text, ...messageFiles(message) };
  const isEdit = event.subtype === "message_changed";
  const post = { thread: { channel, ts }, ...said, links: messageLinks(message), author: person };
  const caller = mentionsBot && !isEdit ? person : null;
  if (shared)
    return caller ? { kind: "shared", post, user: caller, parentTs: isReply ? parent : undefined } : undefined;

  // Replies and edits count in any channel, since the shortcut can make a ticket in one that is not listed.
  const isListened = channels?.includes(channel) ?? true;
  const editedAt = Number(message.edited?.ts) || (isEdit ? Number(event.ts) : undefined);
  const reply = { ts, user: person, ...said, editedAt, mentionsBot };
  if (isEdit) {
    // This also fires for a link preview, and whenever a thread gains a reply.
    if (text === messageText(event.previous_message ?? {}, identity.userId)) return undefined;
    if (isReply) return update(parent, { type: "ChangeFollowUp", ...reply });
    const mayHaveOvertaken = isListened && Number(event.ts) - Number(ts) < RETRIED_FOR_SECONDS;
    const edit = update(ts, { type: "EditTicket", ...said, editedAt, byApp: person === null });
    return { ...edit, ...(mayHaveOvertaken && { overtaken: post }) };
  }
  const thread = { channel, ts: isReply ? parent : ts };
  const asked: Arrival =
    caller && text === ""
      ? { kind: "call", thread, ts, user: caller }
      : { kind: "ticket", ...post, ...(isReply && { thread, replyTs: ts, repliesFrom: Number(ts) }) };
  if (!isReply) return caller || (isListened && text !== "") ? asked : undefined;

  const mayBeEarly = isListened && Number(ts) - Number(parent) < RETRIED_FOR_SECONDS;
  return { ...update(parent, { type: "AddFollowUp", ...reply }), mayBeEarly, ...(caller && { otherwise: asked }) };
}

/** The ticket that a post from the Web API makes, if it makes one. */
export function ticketOf(channel: string, post: object, identity: Identity): NewTicket | undefined {
  const envelope = { is_ext_shared_channel: false, event: { ...post, type: "message", channel } };
  const arrival = arrivalOf(envelope, { identity, channels: undefined });
  return arrival?.kind === "ticket" ? arrival : undefined;
}

/** A message that the Web API gave, if it is one that Backline reads. */
export function threadMessageOf(channel: string, message: object, identity: Identity): ThreadMessage | undefined {
  const envelope = { is_ext_shared_channel: false, event: { ...message, type: "message", channel, thread_ts: "any" } };
  const arrival = arrivalOf(envelope, { identity, channels: undefined });
  return arrival?.kind === "update" && arrival.command.type === "AddFollowUp" ? arrival.command : undefined;
}
