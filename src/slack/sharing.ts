import type { WebClient } from "@slack/web-api";
import { z } from "zod";
import { isRecent } from "../common/dates.ts";

/** Short, because a channel can be shared while the event that says so is lost. */
const TRUST_MS = 10_000;

const SharingHint = z.union([
  z.object({ event: z.object({ type: z.enum(["channel_shared", "channel_unshared"]), channel: z.string() }) }),
  z.object({ event: z.object({ channel: z.string() }), is_ext_shared_channel: z.literal(true) }),
]);

export interface Sharing {
  /** True only when Slack has said that no other organisation is in the channel. Throws when it cannot be asked. */
  isInternal(channel: string): Promise<boolean>;
  /** Forgets what is known of a channel when an envelope hints that its sharing has changed. */
  notice(envelope: unknown): void;
}

/** Carries hints between processes, since the one that hears of a change may not be the one that posts. */
export interface SharingNews {
  tell(channel: string): void;
  listen(hear: (channel: string) => void): void;
}

export async function isInternalNow(client: WebClient, channel: string): Promise<boolean> {
  const { channel: info } = await client.conversations.info({ channel });
  if (info?.is_ext_shared || info?.is_pending_ext_shared) return false;
  // Where Slack leaves the flag out, only a channel that is not shared at all is certainly ours alone.
  return info?.is_ext_shared === false || info?.is_shared === false;
}

export function watchSharing(client: WebClient, news?: SharingNews): Sharing {
  const checks = new Map<string, { at: number; internal: Promise<boolean> }>();

  news?.listen((channel) => checks.delete(channel));

  async function isInternal(channel: string): Promise<boolean> {
    const known = checks.get(channel);
    const check =
      known && isRecent(known.at, TRUST_MS) ? known : { at: Date.now(), internal: isInternalNow(client, channel) };
    checks.set(channel, check);

    const internal = await check.internal.catch((error) => {
      checks.delete(channel);
      throw error;
    });
    // News that came while Slack was answering makes the answer stale.
    return checks.has(channel) ? internal : isInternal(channel);
  }

  return {
    isInternal,
    notice(envelope) {
      const channel = SharingHint.safeParse(envelope).data?.event.channel;
      if (!channel) return;
      checks.delete(channel);
      news?.tell(channel);
    },
  };
}
