import type { WebClient } from "@slack/web-api";
import { LRUCache } from "lru-cache";
import { slackErrorCode } from "./errors.ts";
import type { Identity } from "./identity.ts";

/** Someone who leaves a private channel can see its tickets listed for this long after. */
const TRUST = { max: 2_000, ttl: 30_000 };

/** `unknown`: Slack will not say, as when the app lacks the users:read scope. */
export type Standing = "member" | "guest" | "outsider" | "unknown";

export interface Members {
  standingOf(userId: string): Promise<Standing>;
  /** Those of these channels whose tickets that person may be shown away from them. A guest gets none. */
  visibleTo(userId: string, channels: readonly string[]): Promise<Set<string>>;
  /** Those of these channels whose tickets may be mentioned in that one: itself, and any that Slack says is public. */
  visibleIn(here: string, channels: readonly string[]): Promise<Set<string>>;
}

export function membersOf(client: WebClient, { teamId, enterpriseId }: Identity): Members {
  /** Gives `refused` when Slack says no, and throws when it does not answer. */
  function cached<Value extends NonNullable<unknown>>(
    read: (id: string) => Promise<Value>,
    refused: Value,
  ): (id: string) => Promise<Value> {
    const fetchMethod = (id: string): Promise<Value> =>
      read(id).catch((error) => (slackErrorCode(error) ? refused : Promise.reject(error)));
    const cache = new LRUCache<string, Value>({ ...TRUST, fetchMethod });
    return (id) => cache.forceFetch(id);
  }

  const standingOf = cached<Standing>(async (id) => {
    const { user } = await client.users.info({ user: id });
    const isOurs =
      user?.team_id === teamId || (enterpriseId !== undefined && user?.enterprise_user?.enterprise_id === enterpriseId);
    if (!user || !isOurs || user.is_stranger) return "outsider";
    return user.is_restricted || user.is_ultra_restricted ? "guest" : "member";
  }, "unknown");

  const isPrivate = cached(
    async (channel) => (await client.conversations.info({ channel })).channel?.is_private === true,
    true,
  );

  const privateChannelsOf = cached<string[]>(async (user) => {
    const ids: string[] = [];
    let cursor: string | undefined;
    do {
      const page = await client.users.conversations({ user, types: "private_channel", limit: 999, cursor });
      ids.push(...(page.channels ?? []).flatMap(({ id }) => id ?? []));
      cursor = page.response_metadata?.next_cursor;
    } while (cursor);
    return ids;
  }, []);

  return {
    standingOf,
    async visibleIn(here, channels) {
      const visible = new Set<string>();
      for (const channel of new Set(channels))
        if (channel === here || !(await isPrivate(channel).catch(() => true))) visible.add(channel);
      return visible;
    },
    async visibleTo(userId, channels) {
      const visible = new Set<string>();
      for (const channel of (await standingOf(userId)) === "member" ? new Set(channels) : [])
        if (!(await isPrivate(channel)) || (await privateChannelsOf(userId)).includes(channel)) visible.add(channel);
      return visible;
    },
  };
}
