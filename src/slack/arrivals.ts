import { LRUCache } from "lru-cache";
import type { SlackThread } from "../ticket/intake/index.ts";
import type { Slack } from "./delivery.ts";
import { isFaultOf, retryLater } from "./errors.ts";
import type { Inbox, NewTicket } from "./inbox.ts";
import { type Arrival, ticketOf } from "./intake.ts";
import { messageText } from "./message-text.ts";

const HOW_TO_ASK =
  "Mention me with a customer's question, or use “Make a ticket” on their message, and I will look into it.";
const NOT_READ = "I no longer read this thread. Post a new ticket, and I will look into it.";

/** Stores what an event brought. Storing it twice changes nothing. */
export async function take(arrival: Arrival, slack: Slack, inbox: Inbox): Promise<void> {
  switch (arrival.kind) {
    case "ticket":
      await inbox.open(arrival);
      return;
    case "call":
      return tellPrivately(slack, arrival, HOW_TO_ASK);
    case "shared":
      return takeFromSharedChannel(arrival, slack, inbox);
    case "update":
      return update(arrival, slack, inbox);
  }
}

async function update(
  { thread, command, overtaken, mayBeEarly, otherwise }: Arrival & { kind: "update" },
  slack: Slack,
  inbox: Inbox,
): Promise<void> {
  const ticket = await inbox.update(thread, command);
  if (ticket) {
    const isUnread = ticket.erased || ticket.cancellation || ticket.threadLimit;
    if (otherwise && isUnread && command.type === "AddFollowUp" && command.user)
      await tellPrivately(slack, { thread, ts: command.ts, user: command.user }, NOT_READ);
    return;
  }

  const post = mayBeEarly ? await readPost(slack, thread) : overtaken;
  if (post) {
    await inbox.open(post);
    // The post may have arrived meanwhile, and either way the reply or the edit's time must be recorded.
    if (await inbox.update(thread, command)) return;
  }
  if (otherwise) await take(otherwise, slack, inbox);
}

/** Trouble that may pass is thrown, so that the event is not acknowledged and Slack sends it again. */
async function readPost({ client, identity }: Slack, { channel, ts }: SlackThread): Promise<NewTicket | undefined> {
  try {
    const [post] = (await client.conversations.replies({ channel, ts, limit: 1 })).messages ?? [];
    return post && ticketOf(channel, post, identity);
  } catch (error) {
    if (isFaultOf("destination", error) || isFaultOf("app", error)) return undefined;
    throw retryLater(error);
  }
}

/** Anyone in a shared channel can mention Backline, and an event's `team` does not always tell a colleague from an outsider. */
async function takeFromSharedChannel(
  { post, user, parentTs }: Arrival & { kind: "shared" },
  slack: Slack,
  inbox: Inbox,
): Promise<void> {
  if ((await slack.members.standingOf(user)) !== "member") return;

  // "@Backline can you look at this?" is about the message above it.
  const { channel } = post.thread;
  const above = parentTs ? await slack.client.conversations.replies({ channel, ts: parentTs, limit: 1 }) : undefined;
  const [parent = {}] = above?.messages ?? [];
  const text = [messageText({ ...parent }, slack.identity.userId), post.text].filter(Boolean).join("\n\n");
  if (text !== "") await inbox.open({ ...post, text, isShared: true });
}

/** Slack sends a mention as two events, and again when it is retried. */
const told = new LRUCache<string, true>({ max: 1_000 });

/** Nothing is lost if this fails, so it does not hold the event's acknowledgement back. */
async function tellPrivately(
  { client }: Slack,
  { thread, ts, user }: Omit<Arrival & { kind: "call" }, "kind">,
  text: string,
): Promise<void> {
  const key = `${thread.channel}:${ts}`;
  if (told.has(key) || Date.now() - Number(ts) * 1_000 > 300_000) return;
  told.set(key, true);
  const thread_ts = thread.ts === ts ? undefined : thread.ts;
  await client.chat.postEphemeral({ channel: thread.channel, thread_ts, user, text }).catch(() => {});
}
