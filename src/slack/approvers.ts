import type { WebClient } from "@slack/web-api";
import type { Log } from "../common/log.ts";
import { type Action, covers, type Tier } from "../ticket/actions/index.ts";
import { retryLater } from "./errors.ts";

/** Slack allows about 20 group lookups a minute. Someone who leaves a group can approve for this long after. */
const TRUST_MS = 30_000;

export interface ApproverEntry extends Tier {
  users: string[];
  group?: string | undefined;
}

export interface Approvers {
  /** The entries that name this person. A group that cannot be read names nobody. */
  tiersOf(userId: string): Promise<Tier[]>;
  /** Mentions of the first entry that can approve these actions, or as backup of every other that can. */
  mentions(actions: readonly Action[], role: "first" | "backup"): string[];
}

export function approversFrom(entries: readonly ApproverEntry[], client: WebClient, log: Log): Approvers {
  const groups = new Map<string, { at: number; members: string[] }>();

  async function membersOf(usergroup: string): Promise<string[]> {
    const known = groups.get(usergroup);
    if (known && Date.now() - known.at < TRUST_MS) return known.members;
    try {
      const { users: members = [] } = await client.usergroups.users.list({ usergroup });
      groups.set(usergroup, { at: Date.now(), members });
      return members;
    } catch (error) {
      log.error({ error: retryLater(error), group: usergroup }, "Could not read a group of approvers");
      return [];
    }
  }

  return {
    async tiersOf(userId) {
      const named = await Promise.all(
        entries.map(async ({ users, group }) => {
          return users.includes(userId) || (group !== undefined && (await membersOf(group)).includes(userId));
        }),
      );
      return entries.filter((_, index) => named[index]).map(({ upTo }) => ({ upTo }));
    },
    mentions(actions, role) {
      const able = entries.filter((entry) => covers(entry, actions));
      const called = role === "backup" && able.length > 1 ? able.slice(1) : able.slice(0, 1);
      return [
        ...new Set(
          called.flatMap(({ users, group }) => [
            ...users.map((id) => `<@${id}>`),
            ...(group ? [`<!subteam^${group}>`] : []),
          ]),
        ),
      ];
    },
  };
}
