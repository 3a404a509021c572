import type { Log } from "../common/log.ts";
import type { Evidence, Tool, ToolContext } from "../tools/tool.ts";
import { callTool } from "../tools/toolbox.ts";
import { type Conversation, type Observation, permittedTools } from "./conversation.ts";
import { describeObservations } from "./prompts.ts";

/** What the model is told, and the conversation with whatever it may now cite. */
export interface Lookup {
  conversation: Conversation;
  text: string;
  failed: boolean;
}

export function refused(conversation: Conversation, text: string): Lookup {
  return { conversation, text, failed: true };
}

/** Evidence that the run has seen before keeps its label. */
export function observe(conversation: Conversation, evidence: readonly Evidence[]): Lookup {
  const observations = [...conversation.observations];
  const shown = evidence.map((found): Observation => {
    const seen = observations.find(({ fact }) => fact.key === found.fact.key && fact.value === found.fact.value);
    if (seen) return seen;
    const observation = { ...found, id: `o${observations.length + 1}` };
    observations.push(observation);
    return observation;
  });
  return { conversation: { ...conversation, observations }, text: describeObservations(shown), failed: false };
}

export async function lookUp(
  conversation: Conversation,
  call: { name: string; input: unknown },
  context: ToolContext,
  log: Log,
): Promise<Lookup> {
  const result = await callTool(call, permittedTools(conversation), context);
  if (result.status === "refused") return refused(conversation, result.reason);

  const notChecked = conversation.notChecked.filter((subject) => subject !== result.subject);
  if (result.status === "found") return observe({ ...conversation, notChecked }, result.evidence);

  log.warn({ error: result.error, tool: call.name }, "A lookup failed");
  const text = `not checked: the ${result.subject} lookup failed. This does not mean that there is nothing.`;
  return refused({ ...conversation, notChecked: [...notChecked, result.subject] }, text);
}

/** Runs, once in a conversation, each tool that can be run. That saves the model a round trip. */
export async function prefetch(
  start: Conversation,
  tools: readonly Tool[],
  context: ToolContext,
  log: Log,
): Promise<Lookup> {
  let conversation = start;
  const texts: string[] = [];
  for (const { name, needsCustomer, prefetch: inputFor } of tools) {
    if (conversation.prefetched.includes(name) || (needsCustomer && context.customerId === undefined)) continue;
    const lookup = await lookUp(conversation, { name, input: inputFor(context.task) }, context, log);
    conversation = { ...lookup.conversation, prefetched: [...conversation.prefetched, name] };
    texts.push(`${name}:\n${lookup.text}`);
  }
  return { conversation, text: texts.join("\n"), failed: false };
}
