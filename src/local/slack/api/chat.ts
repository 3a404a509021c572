import { z } from "zod";
import { type Content, contentOf, metadataOf } from "../block-kit/content.ts";
import { LIMITS } from "../block-kit/limits.ts";
import { BOT, TEAM, WORKSPACE_URL } from "../ids.ts";
import { parseOrRefuse, Refusal } from "../refusal.ts";
import { addMessage, replaceMessage, type Timeline, withoutChannel } from "../timeline.ts";
import type { Message } from "../types.ts";
import { isReply, type Workspace } from "../workspace.ts";
import { type Answer, type Arguments, Flag } from "./arguments.ts";
import { joinedChannel, knownChannel } from "./conversations.ts";

const Destination = z.object({ channel: z.string(), thread_ts: z.string().optional() });
const PostArguments = Destination.extend({ reply_broadcast: Flag });
const EphemeralArguments = Destination.extend({ user: z.string() });
const UpdateArguments = z.object({ channel: z.string(), ts: z.string() });
const PermalinkArguments = z.object({ channel: z.string(), message_ts: z.string() });

const FROM_THE_BOT = {
  user: BOT.userId,
  bot_id: BOT.botId,
  app_id: BOT.appId,
  team: TEAM.id,
  bot_profile: { id: BOT.botId, app_id: BOT.appId, name: BOT.name, team_id: TEAM.id, deleted: false },
};

export function postMessage(timeline: Timeline, args: Arguments): Answer {
  const { reply_broadcast, ...destination } = parseOrRefuse(PostArguments, args);
  const place = placeFor(timeline.workspace, destination);
  const content = contentOf(args);
  const { metadata, warning } = metadataOf(args);

  const message: Message = {
    ...newMessage(timeline.workspace, place, content),
    ...(metadata && { metadata }),
    ...(reply_broadcast && place.thread_ts ? { subtype: "thread_broadcast" } : {}),
  };
  recordPings(timeline.workspace, message, content);
  // Slack answers the call without waiting for the app to ack the echo.
  void addMessage(timeline, message);
  return { channel: message.channel, ts: message.ts, message: withoutChannel(message), ...warning };
}

export function updateMessage(timeline: Timeline, args: Arguments): Answer {
  const { workspace } = timeline;
  const { channel, ts } = parseOrRefuse(UpdateArguments, args);
  if (workspace.channel(channel)?.archived) throw new Refusal("is_inactive");
  joinedChannel(workspace, channel);
  const previous = workspace.message(channel, ts);
  if (!previous) throw new Refusal("message_not_found");
  if (previous.bot_id !== BOT.botId) throw new Refusal("cant_update_message");

  const content = contentOf(args);
  if ((content.text?.length ?? 0) > LIMITS.message.updatedText) throw new Refusal("msg_too_long");
  if (content.blocks && hasRichText(previous) && !hasRichText(content)) throw new Refusal("block_mismatch");
  const { metadata, warning } = metadataOf(args);

  const message: Message = {
    ...previous,
    text: content.text ?? previous.text,
    // New text without blocks removes the old blocks.
    blocks: content.blocks,
    ...(metadata && { metadata }),
    edited: { user: BOT.botId, ts: workspace.nextTs() },
  };
  recordPings(workspace, message, content);
  void replaceMessage(timeline, previous, message);
  return { channel, ts, text: message.text, message: withoutChannel(message), ...warning };
}

export function postEphemeral(workspace: Workspace, args: Arguments): Answer {
  const { user, ...destination } = parseOrRefuse(EphemeralArguments, args);
  const place = placeFor(workspace, destination);
  if (!user.startsWith("U")) throw new Refusal("user_not_in_channel");

  const message = newMessage(workspace, place, contentOf(args));
  workspace.showEphemeral({ ...message, user });
  return { message_ts: message.ts };
}

export function permalink(workspace: Workspace, args: Arguments): Answer {
  const { channel, message_ts } = parseOrRefuse(PermalinkArguments, args);
  const message = workspace.message(knownChannel(workspace, channel).id, message_ts);
  if (!message) throw new Refusal("message_not_found");

  const thread = isReply(message) ? `?thread_ts=${message.thread_ts}&cid=${channel}` : "";
  return { channel, permalink: `${WORKSPACE_URL}archives/${channel}/p${message_ts.replace(".", "")}${thread}` };
}

/** Unlike `chat.postEphemeral`, an answer to what a person did reaches a channel that the app has not joined. */
export function answerPrivately(workspace: Workspace, channel: string, user: string, args: Arguments): Message {
  const { thread_ts } = parseOrRefuse(Destination, { ...args, channel });
  const message = { ...newMessage(workspace, { channel, ...(thread_ts && { thread_ts }) }, contentOf(args)), user };
  workspace.showEphemeral(message);
  return message;
}

type Place = z.infer<typeof Destination>;

function placeFor(workspace: Workspace, { channel, thread_ts }: Place): Place {
  if (workspace.channel(channel)?.archived) throw new Refusal("is_archived");
  joinedChannel(workspace, channel);
  if (!thread_ts) return { channel };

  const parent = workspace.message(channel, thread_ts);
  if (!parent) throw new Refusal("thread_not_found");
  // Threads do not nest: an answer to a reply joins that reply's thread.
  return { channel, thread_ts: parent.thread_ts ?? parent.ts };
}

function hasRichText({ blocks = [] }: Pick<Message, "blocks">): boolean {
  return blocks.some(({ type }) => type === "rich_text");
}

function newMessage(workspace: Workspace, place: Place, { text = "", blocks }: Content): Message {
  return {
    type: "message",
    ...FROM_THE_BOT,
    ...place,
    ts: workspace.nextTs(),
    text: text.slice(0, LIMITS.message.postedText),
    ...(blocks && { blocks }),
  };
}

function recordPings(workspace: Workspace, { channel, ts }: Message, content: Content): void {
  workspace.pings.push(...content.pingTargets.map((target) => ({ channel, ts, target })));
}
