import { PLACEHOLDER } from "../../ticket/plans/index.ts";
import type { Conversation } from "../conversation.ts";
import { type Findings, handOn } from "./colleagues.ts";

/** What a task that this one waited on has found. Its conclusions are left out. */
export interface Upstream {
  taskId: string;
  agent: string;
  /** Absent when it failed, and the plan goes on regardless. */
  findings: Findings | undefined;
}

/** The task as something to search by. */
export function withoutPlaceholders(task: string): string {
  return task.replace(PLACEHOLDER, "");
}

/** Makes upstream facts citable. Each task's go where the prompt asks for them, or else into `rest`. */
export function placeUpstream(
  start: Conversation,
  task: string,
  upstream: readonly Upstream[],
): { conversation: Conversation; task: string; rest: string[] } {
  let conversation = start;
  const texts = new Map<string, string>();
  for (const { taskId, agent, findings } of upstream) {
    const seen = handOn(conversation, agent, findings);
    conversation = seen.conversation;
    texts.set(taskId, seen.text);
  }

  const placed = new Set(Array.from(task.matchAll(PLACEHOLDER), ([, id]) => id));
  return {
    conversation,
    task: task.replace(PLACEHOLDER, (written, id: string) => (texts.has(id) ? `\n${texts.get(id)}\n` : written)),
    rest: [...texts].flatMap(([id, text]) => (placed.has(id) ? [] : [`From the task "${id}":\n${text}`])),
  };
}
