import { setTimeout } from "node:timers/promises";
import type { ConversationsHistoryResponse, WebClient } from "@slack/web-api";
import type { ThreadMessage } from "../ticket/commands.ts";
import type { SlackThread } from "../ticket/intake/index.ts";
import type { Slack } from "./delivery.ts";
import { isFaultOf, rateLimitMs, retryLater } from "./errors.ts";
import { threadMessageOf } from "./intake.ts";
import { isInternalNow } from "./sharing.ts";

type Message = NonNullable<ConversationsHistoryResponse["messages"]>[number];

export interface Missed {
  since: Date;
  /** Absent: every channel that the bot is in. */
  channels: readonly string[] | undefined;
  /** Tickets that a missed reply, edit or deletion could still matter to. */
  open: readonly SlackThread[];
}

/**
 * Reads what was posted while nobody was listening, and hands it on as the events that it would have been. Storing an
 * event twice changes nothing, so reading too much does no harm.
 */
export async function catchUp(
  slack: Slack,
  { since, channels, open }: Missed,
  store: (envelope: unknown) => Promise<void>,
): Promise<void> {
  const { client } = slack;
  const internal = new Map<string, boolean>();
  const failures: unknown[] = [];
  const oldest = String(since.getTime() / 1_000);
  const deliver = (channel: string, event: object): Promise<void> =>
    store({ is_ext_shared_channel: false, event: { type: "message", channel, ...event } });

  async function deliverThread({ channel, ts }: SlackThread): Promise<void> {
    for (const message of await allPages((cursor) => client.conversations.replies({ channel, ts, cursor }))) {
      if (message.ts !== ts) await deliver(channel, message);
      if (message.edited || message.subtype === "tombstone")
        await deliver(channel, { subtype: "message_changed", ts: message.ts, message });
    }
  }

  async function readChannel(channel: string): Promise<void> {
    const messages = await allPages((cursor) => client.conversations.history({ channel, oldest, cursor, limit: 999 }));
    for (const message of messages.toReversed()) {
      await deliver(channel, message);
      const hasPeoplesReplies =
        message.reply_users?.some((user) => user !== slack.identity.userId) ?? Boolean(message.reply_count);
      const { ts } = message;
      if (hasPeoplesReplies && ts) await ifReadable(channel, () => deliverThread({ channel, ts }));
    }
  }

  /** What has gone, or is shared outside, has nothing to give. Other trouble must not stop the rest being read. */
  async function ifReadable(channel: string, read: () => Promise<void>): Promise<void> {
    try {
      if (!internal.has(channel)) internal.set(channel, await patiently(() => isInternalNow(client, channel)));
      if (internal.get(channel)) await read();
    } catch (error) {
      if (!isFaultOf("destination", error)) failures.push(error);
    }
  }

  for (const channel of channels ?? (await joinedChannels(client)))
    await ifReadable(channel, () => readChannel(channel));
  for (const thread of open) await ifReadable(thread.channel, () => deliverThread(thread));
  if (failures.length > 0) throw failures[0];
}

/** Waits out a rate limit and goes on from the same page, or a long catch-up would start again for ever. */
async function allPages(
  read: (cursor: string | undefined) => Promise<ConversationsHistoryResponse>,
): Promise<Message[]> {
  const messages: Message[] = [];
  let cursor: string | undefined;
  do {
    const page = await patiently(() => read(cursor));
    messages.push(...(page.messages ?? []));
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);
  return messages;
}

async function patiently<Result>(call: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await call();
    } catch (error) {
      const waitMs = rateLimitMs(error);
      if (!waitMs) throw error;
      await setTimeout(waitMs, undefined, { ref: false });
    }
  }
}

async function joinedChannels(client: WebClient): Promise<string[]> {
  const ids: string[] = [];
  let cursor: string | undefined;
  do {
    const query = { types: "public_channel,private_channel", exclude_archived: true, limit: 999, cursor };
    const page = await patiently(() => client.users.conversations(query));
    ids.push(...(page.channels ?? []).flatMap(({ id }) => id ?? []));
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);
  return ids;
}

/** A thread's messages as they are now. Nothing when Slack refuses for good, and it throws when that may pass. */
export async function readThread(
  { client, identity }: Slack,
  { channel, ts }: SlackThread,
): Promise<ThreadMessage[] | undefined> {
  try {
    const messages = await allPages((cursor) => client.conversations.replies({ channel, ts, cursor, limit: 999 }));
    return messages.length > 0
      ? messages.flatMap((message) => threadMessageOf(channel, message, identity) ?? [])
      : undefined;
  } catch (error) {
    if (isFaultOf("destination", error)) return undefined;
    throw retryLater(error);
  }
}
