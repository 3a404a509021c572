import { z } from "zod";
import { LIMITS } from "../block-kit/limits.ts";
import { TEAM } from "../ids.ts";
import { parseOrRefuse, Refusal } from "../refusal.ts";
import { withoutChannel } from "../timeline.ts";
import type { Channel, Message } from "../types.ts";
import { isReply, microseconds, type Workspace } from "../workspace.ts";
import { type Answer, type Arguments, Flag } from "./arguments.ts";

const TIMESTAMP = /^\d+(\.\d+)?$/;
const InfoArguments = z.object({ channel: z.string() });
const Query = InfoArguments.extend({
  oldest: z.coerce.string().optional(),
  latest: z.coerce.string().optional(),
  inclusive: Flag,
  limit: z.coerce.number().int().min(0).optional(),
  cursor: z.string().optional(),
  include_all_metadata: Flag,
});
type Query = z.infer<typeof Query>;
const RepliesQuery = Query.extend({ ts: z.string() });

export function channelInfo(workspace: Workspace, args: Arguments): Answer {
  const channel = knownChannel(workspace, parseOrRefuse(InfoArguments, args).channel);
  return { channel: { ...describeChannel(channel), is_member: channel.member } };
}

export function describeChannel(channel: Channel): Answer {
  return {
    id: channel.id,
    name: channel.name,
    context_team_id: TEAM.id,
    is_channel: true,
    is_private: channel.private,
    is_archived: channel.archived,
    is_shared: channel.extShared,
    is_org_shared: false,
    is_ext_shared: channel.extShared,
    is_pending_ext_shared: channel.pendingExtShared,
  };
}

/** Slack does not admit that a private channel exists to an app that is not in it. */
export function isVisibleToBot(channel: Channel): boolean {
  return channel.member || !channel.private;
}

/** A private channel needs the `groups` scope where a public one needs the `channels` scope. */
export function scopeForChannel(workspace: Workspace, { channel: id }: Arguments, access: "read" | "history"): string {
  const channel = workspace.channel(String(id));
  return `${channel?.private && channel.member ? "groups" : "channels"}:${access}`;
}

export function history(workspace: Workspace, args: Arguments): Answer {
  const query = parseOrRefuse(Query, args);
  const shown = workspace
    .messages(joinedChannel(workspace, query.channel).id)
    .filter((message) => !isReply(message) || message.subtype === "thread_broadcast");

  const { page, next } = pageOf(shown.reverse(), query, "newest first");
  return listing(page, next, query);
}

export function replies(workspace: Workspace, args: Arguments): Answer {
  const query = parseOrRefuse(RepliesQuery, args);
  const [parent, ...rest] = workspace.thread(joinedChannel(workspace, query.channel).id, query.ts);
  if (!parent) throw new Refusal("thread_not_found");

  // The parent heads every page, whatever the range asked for.
  const { page, next } = pageOf(rest, query, "oldest first");
  return listing([parent, ...page], next, query);
}

export function joinedChannel(workspace: Workspace, id: string): Channel {
  const channel = knownChannel(workspace, id);
  if (!channel.member) throw new Refusal("not_in_channel");
  return channel;
}

export function knownChannel(workspace: Workspace, id: string): Channel {
  const channel = workspace.channel(id);
  if (!channel || !isVisibleToBot(channel)) throw new Refusal("channel_not_found");
  return channel;
}

function pageOf(
  messages: Message[],
  query: Query,
  order: "oldest first" | "newest first",
): { page: Message[]; next?: Message } {
  const margin = query.inclusive ? 0 : 1;
  let from = query.oldest ? instant(query.oldest, "invalid_ts_oldest") + margin : 0;
  let to = query.latest ? instant(query.latest, "invalid_ts_latest") - margin : Number.POSITIVE_INFINITY;
  if (query.cursor) {
    // A cursor is a ts rather than a position, so that posts made between pages shift nothing.
    const resumeAt = instant(Buffer.from(query.cursor, "base64").toString(), "invalid_cursor");
    if (order === "oldest first") from = resumeAt;
    else to = resumeAt;
  }

  const inRange = messages.filter(({ ts }) => from <= microseconds(ts) && microseconds(ts) <= to);
  const size = Math.min(query.limit || LIMITS.page.usual, LIMITS.page.largest);
  return { page: inRange.slice(0, size), next: inRange[size] };
}

function instant(ts: string, errorCode: string): number {
  if (!TIMESTAMP.test(ts)) throw new Refusal(errorCode);
  // Slack drops the point and counts microseconds, so a fraction of any length but six names quite another time.
  return ts.includes(".") ? Number(ts.replace(".", "")) : microseconds(ts);
}

function listing(messages: Message[], next: Message | undefined, query: Query): Answer {
  return {
    messages: messages.map((message) =>
      withoutChannel(query.include_all_metadata ? message : { ...message, metadata: undefined }),
    ),
    has_more: next !== undefined,
    ...(next && { response_metadata: { next_cursor: Buffer.from(next.ts).toString("base64") } }),
  };
}
