import { z } from "zod";
import { LIMITS } from "../block-kit/limits.ts";
import { BOT, GUESTS, personOf } from "../ids.ts";
import { parseOrRefuse, Refusal } from "../refusal.ts";
import type { Workspace } from "../workspace.ts";
import { type Answer, type Arguments, Flag } from "./arguments.ts";
import { describeChannel, isVisibleToBot } from "./conversations.ts";

const SCOPE_BY_TYPE = new Map([
  ["public_channel", "channels:read"],
  ["private_channel", "groups:read"],
  ["mpim", "mpim:read"],
  ["im", "im:read"],
]);

const InfoArguments = z.object({ user: z.string() });
const ConversationsArguments = z.object({
  user: z.string().default(BOT.userId),
  exclude_archived: Flag,
  limit: z.coerce.number().int().min(0).optional(),
  cursor: z.string().optional(),
});

export function userInfo(args: Arguments): Answer {
  const { id, name, team_id } = personOf(knownUser(parseOrRefuse(InfoArguments, args).user));
  const guest = GUESTS.find((candidate) => candidate.id === id);
  return {
    user: {
      id,
      team_id,
      name,
      deleted: false,
      is_bot: id === BOT.userId,
      is_restricted: guest !== undefined,
      is_ultra_restricted: guest?.singleChannel ?? false,
    },
  };
}

/** Of a person's private channels, only those that the bot is in too are listed. */
export function userConversations(workspace: Workspace, args: Arguments): Answer {
  const { user, exclude_archived, limit, cursor } = parseOrRefuse(ConversationsArguments, args);
  knownUser(user);
  const types = typesIn(args);
  if (!types.every((type) => SCOPE_BY_TYPE.has(type))) throw new Refusal("invalid_types");

  const channels = workspace
    .channels()
    .filter(
      (channel) => isVisibleToBot(channel) && (user === BOT.userId ? channel.member : channel.members.includes(user)),
    )
    .filter((channel) => types.includes(channel.private ? "private_channel" : "public_channel"))
    .filter(({ archived }) => !(archived && exclude_archived));

  const start = cursor ? channels.findIndex(({ id }) => btoa(id) === cursor) : 0;
  if (start < 0) throw new Refusal("invalid_cursor");
  const end = start + Math.min(limit || LIMITS.page.usual, LIMITS.page.largest);
  return {
    channels: channels.slice(start, end).map(describeChannel),
    response_metadata: { next_cursor: btoa(channels[end]?.id ?? "") },
  };
}

/** Each type of conversation asked for has a scope of its own. */
export function scopesForTypes(args: Arguments): string[] {
  return typesIn(args).flatMap((type) => SCOPE_BY_TYPE.get(type) ?? []);
}

function typesIn({ types }: Arguments): string[] {
  return String(types || "public_channel")
    .split(",")
    .map((type) => type.trim());
}

function knownUser(id: string): string {
  if (!/^[UW]/.test(id)) throw new Refusal("user_not_found");
  return id;
}
