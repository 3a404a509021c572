import { SlackError, type WebClient } from "@slack/web-api";
import type { SlackThread } from "../ticket/events.ts";
import type { Card as CardState } from "../ticket/state.ts";
import type { Card, CardContent } from "./card.ts";
import { isFaultOf, retryLater, slackErrorCode } from "./errors.ts";
import type { Identity } from "./identity.ts";
import type { Sharing } from "./sharing.ts";

const METADATA_TYPE = "backline_card";

export interface Slack {
  client: WebClient;
  identity: Identity;
  sharing: Sharing;
}

export interface Delivery {
  thread: SlackThread;
  card: Card;
  state: CardState;
  /** Must record, durably, that a post is about to be sent. */
  beforePost(): Promise<void>;
}

export type Delivered = { ts: string } | { withheld: string };

/** Shows the card in its thread, at most once. Throws `RetryLater` when that should be tried again. */
export async function deliverCard(slack: Slack, delivery: Delivery): Promise<Delivered> {
  const { card } = delivery;
  try {
    return await show(slack, delivery, card.full).catch((error) => {
      if (!isFaultOf("content", error)) throw error;
      return show(slack, delivery, card.plain);
    });
  } catch (error) {
    if (isFaultOf("destination", error) || isFaultOf("content", error)) {
      return { withheld: `Slack answered ${slackErrorCode(error)}.` };
    }
    throw error instanceof SlackError ? retryLater(error) : error;
  }
}

async function show(slack: Slack, delivery: Delivery, content: CardContent): Promise<Delivered> {
  const { thread, card, state } = delivery;
  const { channel } = thread;
  const shared = { withheld: "The channel is, or may be, shared with another organisation." };

  // Slack has no idempotency key, so after a post with no known result the thread is the only record.
  const ts = (state.postStarted ? await findCard(slack, thread, card.key) : undefined) ?? state.ts;
  if (ts) {
    if (!(await slack.sharing.isInternal(channel))) return shared;
    try {
      await slack.client.chat.update({ channel, ts, ...content });
      return { ts };
    } catch (error) {
      if (!isFaultOf("card", error)) throw error;
    }
  }

  await delivery.beforePost();
  if (!(await slack.sharing.isInternal(channel))) return shared;
  const posted = await slack.client.chat.postMessage({
    channel,
    thread_ts: thread.ts,
    ...content,
    metadata: { event_type: METADATA_TYPE, event_payload: { ticket: card.key } },
    unfurl_links: false,
    unfurl_media: false,
  });
  if (!posted.ts) throw new Error("Slack accepted a post and gave it no ts.");
  return { ts: posted.ts };
}

async function findCard({ client, identity }: Slack, thread: SlackThread, key: string): Promise<string | undefined> {
  let found: string | undefined;
  let cursor: string | undefined;
  do {
    const page = await client.conversations.replies({ ...thread, cursor, include_all_metadata: true });
    const ours = page.messages?.findLast(({ bot_id, metadata, blocks }) => {
      const marked = metadata?.event_type === METADATA_TYPE || blocks?.[0]?.block_id?.startsWith(`${key}:`);
      return bot_id === identity.botId && marked;
    });
    found = ours?.ts ?? found;
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);
  return found;
}
