import type { Courier } from "./courier.ts";
import { BOT } from "./ids.ts";
import type { Message } from "./types.ts";
import type { Workspace } from "./workspace.ts";

/** Each function changes the workspace at once, and resolves when the app has been told. */
export type Timeline = { workspace: Workspace; courier: Courier };

export async function addMessage({ workspace, courier }: Timeline, message: Message): Promise<void> {
  workspace.store(message);

  const event = { ...message, event_ts: message.ts };
  const mentionsBot = message.user !== BOT.userId && message.text.includes(`<@${BOT.userId}>`);
  await Promise.all([
    courier.publish({ ...event, channel_type: channelType(workspace, message) }),
    mentionsBot && courier.publish({ ...event, type: "app_mention" }),
  ]);
}

export function replaceMessage(timeline: Timeline, previous: Message, message: Message): Promise<void> {
  timeline.workspace.store(message);
  return reportChange(timeline, previous, { subtype: "message_changed", message: withoutChannel(message) });
}

export function deleteMessage(timeline: Timeline, message: Message): Promise<void> {
  const { channel, ts, thread_ts, reply_count, latest_reply } = message;
  if (timeline.workspace.thread(channel, ts).length > 1) {
    const tombstone = { subtype: "tombstone", user: "USLACKBOT", text: "This message was deleted.", hidden: true };
    const thread = { thread_ts, reply_count, latest_reply };
    return replaceMessage(timeline, message, { type: "message", channel, ts, ...tombstone, ...thread });
  }

  timeline.workspace.delete(channel, ts);
  return reportChange(timeline, message, { subtype: "message_deleted", deleted_ts: ts });
}

/** Slack names the channel beside a message that it nests or lists, never inside it. */
export function withoutChannel({ channel: _channel, ...message }: Message): Record<string, unknown> {
  return message;
}

function reportChange({ workspace, courier }: Timeline, previous: Message, change: object): Promise<void> {
  const ts = workspace.nextTs();
  return courier.publish({
    type: "message",
    ...change,
    hidden: true,
    previous_message: withoutChannel(previous),
    channel: previous.channel,
    channel_type: channelType(workspace, previous),
    ts,
    event_ts: ts,
  });
}

function channelType(workspace: Workspace, { channel }: Message): "group" | "channel" {
  return workspace.channel(channel)?.private ? "group" : "channel";
}
