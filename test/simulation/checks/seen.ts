import type { Cluster } from "../cluster.ts";
import type { SlackApp } from "../slack-app.ts";
import type { Message } from "../stand-ins/slack.ts";
import type { World } from "../world.ts";

/** What is left when a desk has come to rest. */
export interface Seen extends Cluster, Pick<SlackApp, "submissions" | "acknowledgedAt">, Pick<World, "violated"> {
  /** People's tickets, by case number. */
  posts: Message[];
  /** Backline's messages, by the key in their metadata. */
  shown: Map<string, Message[]>;
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key) {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    groups.set(keyOf(item), group);
    group.push(item);
  }
  return groups;
}

export const sum = (numbers: number[]) => numbers.reduce((total, one) => total + one, 0);
