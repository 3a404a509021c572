import { randomUUID } from "node:crypto";
import { DEFAULT_CHANNEL, DEFAULT_USER, newId, OTHER_TEAM_ID, TEAM } from "../ids.ts";
import { addMessage, deleteMessage, replaceMessage, type Timeline } from "../timeline.ts";
import type { Message, Post } from "../types.ts";

type TypedLeaf = { type: "text"; text: string } | { type: "user"; user_id: string };

const MENTION = /<@(U[A-Z0-9]+)>/;

export async function post(timeline: Timeline, request: Post): Promise<Message> {
  const { text, channel = DEFAULT_CHANNEL, user = DEFAULT_USER, threadTs, ...extra } = request;
  const { workspace } = timeline;
  if (workspace.existingChannel(channel).archived) throw new Error(`Nobody can post in ${channel}: it is archived.`);
  const parent = threadTs === undefined ? undefined : workspace.existingMessage(channel, threadTs);

  const message: Message = {
    type: "message",
    channel,
    user,
    team: TEAM.id,
    client_msg_id: randomUUID(),
    ts: workspace.nextTs(),
    ...typed(text),
    ...(parent && { thread_ts: parent.thread_ts ?? parent.ts }),
    ...("files" in extra && { subtype: "file_share" }),
    ...extra,
  };
  await addMessage(timeline, message);
  return message;
}

export async function edit(timeline: Timeline, channel: string, ts: string, text: string): Promise<Message> {
  const previous = timeline.workspace.existingMessage(channel, ts);
  const message = { ...previous, ...typed(text), edited: { user: previous.user, ts: timeline.workspace.nextTs() } };
  await replaceMessage(timeline, previous, message);
  return message;
}

export async function remove(timeline: Timeline, channel: string, ts: string): Promise<void> {
  await deleteMessage(timeline, timeline.workspace.existingMessage(channel, ts));
}

export async function setShared(
  { workspace, courier }: Timeline,
  channel: string,
  { extShared, announce = true }: { extShared: boolean; announce?: boolean },
): Promise<void> {
  workspace.setChannel({ ...workspace.existingChannel(channel), extShared, pendingExtShared: false });
  if (!announce) return;

  const change = extShared
    ? { type: "channel_shared", connected_team_id: OTHER_TEAM_ID }
    : { type: "channel_unshared", previously_connected_team_id: OTHER_TEAM_ID, is_ext_shared: false };
  await courier.publish({ ...change, channel, event_ts: workspace.nextTs() });
}

/** Slack's client sends the same words twice: escaped in `text`, and as they are in a rich_text block. */
function typed(words: string): Pick<Message, "text" | "blocks"> {
  // Splitting on a pattern with one group leaves the captured ids at the odd positions.
  const leaves = words.split(MENTION).flatMap((part, index): TypedLeaf[] => {
    if (index % 2 === 1) return [{ type: "user", user_id: part }];
    return part ? [{ type: "text", text: part }] : [];
  });
  if (leaves.length === 0) return { text: "", blocks: undefined };

  return {
    text: leaves.map(escaped).join(""),
    blocks: [{ type: "rich_text", block_id: newId(), elements: [{ type: "rich_text_section", elements: leaves }] }],
  };
}

function escaped(leaf: TypedLeaf): string {
  if (leaf.type === "user") return `<@${leaf.user_id}>`;
  return leaf.text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
