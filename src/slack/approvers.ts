import type { WebClient } from "@slack/web-api";
import { isRecent } from "../common/dates.ts";
import type { Log } from "../common/log.ts";
import type { Controls, SelfApproval, Tier } from "../ticket/actions/index.ts";
import { retryLater } from "./errors.ts";

/** Slack allows about 20 group lookups a minute. Someone who leaves a group can approve for this long after. */
const TRUST_MS = 30_000;

export interface ApproverEntry extends Tier {
  users: string[];
  group?: string | undefined;
}

export interface ApproverSettings {
  approvers: readonly ApproverEntry[];
  selfApproval: SelfApproval;
  onCall?: Pick<ApproverEntry, "users" | "group"> | null | undefined;
}

export const NO_APPROVERS: ApproverSettings = { approvers: [], selfApproval: "never" };

export interface Approvers {
  /** Mentions of whoever is called for an incident. With nobody named, that is the first approvers. */
  onCall(): string[];
  /** With each group's members looked up. */
  controls(history: Controls["history"]): Promise<Controls>;
  /** Mentions of the first entry with someone who can approve, or as backup of every other. It looks up no group. */
  mentions(
    role: "first" | "backup",
    canApprove?: (id: string, controls: Omit<Controls, "history">) => boolean,
  ): string[];
}

export function approversFrom(
  { approvers: entries, selfApproval, onCall }: ApproverSettings,
  client: WebClient,
  log: Log,
): Approvers {
  const groups = new Map<string, { at: number; members: string[] }>();

  async function membersOf(usergroup: string): Promise<string[]> {
    const known = groups.get(usergroup);
    if (known && isRecent(known.at, TRUST_MS)) return known.members;
    try {
      const { users: members = [] } = await client.usergroups.users.list({ usergroup });
      groups.set(usergroup, { at: Date.now(), members });
      return members;
    } catch (error) {
      log.error({ error: retryLater(error), group: usergroup }, "Could not read a group of approvers");
      // It then approves nothing, and still counts as another approver when someone would approve their own request.
      return [usergroup];
    }
  }

  function byPerson(idsOf: readonly (readonly string[])[]): Controls["approvers"] {
    const approvers = new Map<string, Tier[]>();
    for (const [index, entry] of entries.entries())
      for (const id of idsOf[index] ?? []) approvers.set(id, [...(approvers.get(id) ?? []), entry]);
    return approvers;
  }

  return {
    onCall() {
      const { users = [], group = [] } = onCall ?? entries[0] ?? {};
      return [users, group].flat().map(mention);
    },

    async controls(history) {
      const ids = await Promise.all(
        entries.map(async ({ users, group }) => [...users, ...(group ? await membersOf(group) : [])]),
      );
      return { approvers: byPerson(ids), selfApproval, history };
    },
    mentions(role, canApprove = () => true) {
      const ids = entries.map(({ users, group }) => [...users, ...(group ? [group] : [])]);
      const controls = { approvers: byPerson(ids), selfApproval };
      const able = ids.map((own) => own.filter((id) => canApprove(id, controls))).filter(({ length }) => length > 0);
      const called = role === "backup" && able.length > 1 ? able.slice(1) : able.slice(0, 1);
      return [...new Set(called.flat())].map(mention);
    },
  };
}

function mention(id: string): string {
  return id.startsWith("S") ? `<!subteam^${id}>` : `<@${id}>`;
}
