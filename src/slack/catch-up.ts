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
  /** Tickets that a missed reply, edit or deletion could still matter to. */
  open: readonly SlackThread[];
  /** Other recent tickets. There are many, so one is read only if its channel's history shows a change after `changedSince`. */
  settled: readonly SlackThread[];
  changedSince: Date;
}

/**
 * Reads what was posted while nobody was listening, and hands it on as the events that it would have been. Storing an
 * event twice changes nothing, so reading too much does no harm. Without `channels`, it reads all that the bot is in.
 */
export async function catchUp(
  slack: Slack,
  channels: readonly string[] | undefined,
  { since, open, settled, changedSince }: Missed,
  store: (envelope: unknown) => Promise<void>,
): Promise<void> {
  const { client } = slack;
  const internal = new Map<string, boolean>();
  const failures: unknown[] = [];
  const deliver = (channel: string, event: object): Promise<void> =>
    store({ is_ext_shared_channel: false, event: { type: "message", channel, ...event } });

  async function deliverThread({ channel, ts }: SlackThread): Promise<void> {
    for (const message of await allPages((cursor) => client.conversations.replies({ channel, ts, cursor }))) {
      if (message.ts !== ts) await deliver(channel, message);
      if (message.edited || message.subtype === "tombstone")
        await deliver(channel, { subtype: "message_changed", ts: message.ts, message });
    }
  }

  function hasPeoplesReplies({ reply_users, reply_count }: Message): boolean {
    return reply_users?.some((user) => user !== slack.identity.userId) ?? Boolean(reply_count);
  }

  function hasChanged(message: Message): boolean {
    const times = [message.edited?.ts, hasPeoplesReplies(message) ? message.latest_reply : undefined];
    return message.subtype === "tombstone" || times.some((ts) => isAfter(ts, changedSince));
  }

  async function readChannel(channel: string): Promise<void> {
    const tickets = new Set(settled.filter((thread) => thread.channel === channel).map(({ ts }) => ts));
    const earliest = [...tickets].reduce((seconds, ts) => Math.min(seconds, Number(ts) - 1), since.getTime() / 1_000);
    // Slack misreads a fraction unless it has six digits.
    const oldest = String(Math.floor(earliest));
    const messages = await allPages((cursor) => client.conversations.history({ channel, oldest, cursor, limit: 999 }));
    for (const message of messages.toReversed()) {
      const { ts = "" } = message;
      // Whatever Slack was asked for, an old message must not become a ticket.
      const isNew = isAfter(ts, since);
      if (isNew) await deliver(channel, message);
      if ((isNew && hasPeoplesReplies(message)) || (tickets.has(ts) && hasChanged(message)))
        await ifReadable(channel, () => deliverThread({ channel, ts }));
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

  const listened = channels ?? (await joinedChannels(client));
  for (const channel of new Set([...listened, ...settled.map((thread) => thread.channel)]))
    await ifReadable(channel, () => readChannel(channel));
  for (const thread of open) await ifReadable(thread.channel, () => deliverThread(thread));
  if (failures.length > 0) throw failures[0];
}

function isAfter(ts: string | undefined, moment: Date): boolean {
  return Number(ts) * 1_000 >= moment.getTime();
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
