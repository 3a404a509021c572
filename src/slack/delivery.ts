import { SlackError, type WebClient } from "@slack/web-api";
import { daysBefore, latestCredibleTime } from "../common/dates.ts";
import type { Delivery, DeliveryProgress } from "../ticket/delivery/index.ts";
import type { Approvers } from "./approvers.ts";
import type { Content, Message } from "./draw/messages.ts";
import { isFaultOf, retryLater, slackErrorCode } from "./errors.ts";
import type { FileHost } from "./file-host.ts";
import type { Identity } from "./identity.ts";
import type { Members } from "./members.ts";
import type { Sharing } from "./sharing.ts";

const METADATA_TYPE = "backline_post";
/** Slack's clock and ours may differ. */
const CLOCK_MARGIN_MS = 300_000;

export interface Slack {
  client: WebClient;
  identity: Identity;
  sharing: Sharing;
  approvers: Approvers;
  members: Members;
  files: FileHost;
}

export interface Dispatch {
  delivery: Pick<Delivery, "channel" | "threadTs">;
  message: Message;
  state: Pick<DeliveryProgress, "ts" | "started">;
  /** It cannot have been posted before this. */
  since: Date;
  /** How long a request that got no answer is given to land, if the caller will try again. */
  settleMs?: number;
  /** Must record, durably, what is about to be sent, and throw if it is another sender's turn. */
  takeTurn(sending: "post" | "update"): Promise<void>;
}

export type Delivered = { ts: string } | { withheld: string };

/** Posts the message at most once, or updates it. Throws `RetryLater` when that should be tried again. */
export async function deliver(slack: Slack, dispatch: Dispatch): Promise<Delivered> {
  const { full, plain } = dispatch.message;
  try {
    return await show(slack, dispatch, full).catch((error) => {
      if (!isFaultOf("content", error)) throw error;
      return show(slack, dispatch, plain);
    });
  } catch (error) {
    if (isFaultOf("closed", error) || isFaultOf("content", error)) {
      return { withheld: `Slack answered ${slackErrorCode(error)}.` };
    }
    throw error instanceof SlackError ? retryLater(error, dispatch.settleMs) : error;
  }
}

async function show(slack: Slack, dispatch: Dispatch, content: Content): Promise<Delivered> {
  const { delivery, message, state } = dispatch;
  const { channel } = delivery;
  const shared = { withheld: "The channel is, or may be, shared with another organisation." };

  // Slack has no idempotency key, so after a post with no known result the channel is the only record.
  const ts = (state.started ? await findPosted(slack, dispatch) : undefined) ?? state.ts;
  if (ts) {
    if (!message.blank && !(await slack.sharing.isInternal(channel))) return shared;
    await dispatch.takeTurn("update");
    try {
      await slack.client.chat.update({ channel, ts, ...content });
      return { ts };
    } catch (error) {
      if (!isFaultOf("message", error)) throw error;
    }
  }

  if (message.blank) return { withheld: "It could not be blanked: it is gone, or Slack no longer lets it be edited." };
  if (!(await slack.sharing.isInternal(channel))) return shared;
  await dispatch.takeTurn("post");
  const posted = await slack.client.chat.postMessage({
    channel,
    thread_ts: delivery.threadTs,
    ...content,
    metadata: { event_type: METADATA_TYPE, event_payload: { key: message.key } },
    unfurl_links: false,
    unfurl_media: false,
  });
  if (!posted.ts) throw new Error("Slack accepted a post and gave it no ts.");
  return { ts: posted.ts };
}

/** The key is in the first block's id as well as the metadata, which Slack drops without an error when it dislikes it. */
async function findPosted(
  { client, identity }: Slack,
  { delivery, message: { key }, since }: Dispatch,
): Promise<string | undefined> {
  const { channel, threadTs: ts } = delivery;
  // A date from a clock that was ahead would hide the post.
  const from = since > latestCredibleTime() ? daysBefore(new Date(), 7) : since;
  const oldest = String(Math.floor((from.getTime() - CLOCK_MARGIN_MS) / 1_000));
  let cursor: string | undefined;
  do {
    const query = { channel, cursor, include_all_metadata: true };
    const page = await (ts
      ? client.conversations.replies({ ...query, ts })
      : client.conversations.history({ ...query, oldest }));
    for (const { bot_id, metadata, blocks, ts: found } of page.messages ?? []) {
      const payload: { key?: unknown } = metadata?.event_payload ?? {};
      if (bot_id === identity.botId && (payload.key === key || blocks?.[0]?.block_id?.startsWith(`${key}:`)))
        return found;
    }
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);
  return undefined;
}
