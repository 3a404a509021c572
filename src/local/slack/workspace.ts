import type { Changes } from "./changes.ts";
import { DEFAULT_CHANNEL, PEOPLE } from "./ids.ts";
import type { Channel, Ephemeral, Message, NewChannel, Ping } from "./types.ts";

export function microseconds(ts: string): number {
  const [seconds = "", fraction = ""] = ts.split(".");
  return Number(seconds + fraction.padEnd(6, "0").slice(0, 6));
}

export function isReply(message: Message): boolean {
  return message.thread_ts !== undefined && message.thread_ts !== message.ts;
}

/** Channels and what was said in them. A stored message is replaced, never changed, so readers hold snapshots. */
export class Workspace {
  readonly ephemerals: Ephemeral[] = [];
  readonly pings: Ping[] = [];
  readonly #channels = new Map<string, Channel>();
  readonly #messages = new Map<string, Map<string, Message>>();
  readonly #changes: Changes;
  #latest = 0;

  constructor(changes: Changes) {
    this.#changes = changes;
    this.setChannel({ id: DEFAULT_CHANNEL, name: "support" });
    this.setChannel({ id: "C0ESCALATE", name: "escalations" });
    this.setChannel({ id: "C0REPORTS", name: "reports" });
  }

  nextTs(): string {
    this.#latest = Math.max(this.#latest + 1, Date.now() * 1000);
    return String(this.#latest).replace(/\d{6}$/, ".$&");
  }

  channel(id: string): Channel | undefined {
    return this.#channels.get(id);
  }

  channels(): Channel[] {
    return [...this.#channels.values()];
  }

  existingChannel(id: string): Channel {
    const channel = this.channel(id);
    if (!channel) throw new Error(`There is no channel ${id}. Create it with addChannel().`);
    return channel;
  }

  setChannel(channel: NewChannel): void {
    const { id, name = this.channel(id)?.name ?? id.toLowerCase(), member = true } = channel;
    const { members = PEOPLE.map((person) => person.id), private: isPrivate = false } = channel;
    const { extShared = false, pendingExtShared = false, archived = false } = channel;
    this.#channels.set(id, { id, name, member, members, private: isPrivate, extShared, pendingExtShared, archived });
    this.#changes.announce();
  }

  message(channel: string, ts: string): Message | undefined {
    const message = this.#messages.get(channel)?.get(ts);
    return message && this.#withThreadSummary(message);
  }

  existingMessage(channel: string, ts: string): Message {
    const message = this.message(channel, ts);
    if (!message) throw new Error(`There is no message ${ts} in ${channel}.`);
    return message;
  }

  /** Oldest first, replies included. */
  messages(channel: string): Message[] {
    return this.#inOrder(channel, () => true).map((message) => this.#withThreadSummary(message));
  }

  thread(channel: string, ts: string): Message[] {
    const parent = this.message(channel, ts);
    return parent ? [parent, ...this.#replies(parent)] : [];
  }

  store(message: Message): void {
    const messages = this.#messages.get(message.channel) ?? new Map<string, Message>();
    this.#messages.set(message.channel, messages.set(message.ts, message));
    // A raw event brings its own ts, and whatever follows it must sort after it.
    this.#latest = Math.max(this.#latest, microseconds(message.ts));
    this.#changes.announce();
  }

  delete(channel: string, ts: string): void {
    this.#messages.get(channel)?.delete(ts);
    this.#changes.announce();
  }

  showEphemeral(ephemeral: Ephemeral): void {
    this.ephemerals.push(ephemeral);
    this.#changes.announce();
  }

  #inOrder(channel: string, wanted: (message: Message) => boolean): Message[] {
    const messages = [...(this.#messages.get(channel)?.values() ?? [])];
    return messages.filter(wanted).sort((a, b) => microseconds(a.ts) - microseconds(b.ts));
  }

  #replies(parent: Message): Message[] {
    return this.#inOrder(parent.channel, (message) => isReply(message) && message.thread_ts === parent.ts);
  }

  #withThreadSummary(message: Message): Message {
    const replies = isReply(message) ? [] : this.#replies(message);
    const latest = replies.at(-1);
    return latest
      ? { ...message, thread_ts: message.ts, reply_count: replies.length, latest_reply: latest.ts }
      : message;
  }
}
