import type { Log } from "../common/log.ts";
import type { Evidence, Tool, ToolContext } from "../tools/tool.ts";
import { callTool } from "../tools/toolbox.ts";
import { type Conversation, permittedTools } from "./conversation.ts";
import { describeObservation } from "./roles/prompts.ts";

/** What the model is told, and the conversation with whatever it may now cite. */
export interface Lookup {
  conversation: Conversation;
  text: string;
  failed: boolean;
}

export function refused(conversation: Conversation, text: string): Lookup {
  return { conversation, text, failed: true };
}

/** Evidence that the run has seen before keeps its label, and is not sent again. */
export function observe(conversation: Conversation, evidence: readonly Evidence[]): Lookup {
  const observations = [...conversation.observations];
  const lines = evidence.map((found) => {
    const seen = observations.find(({ fact }) => fact.key === found.fact.key && fact.value === found.fact.value);
    if (seen) return `[${seen.id}] as above`;
    const observation = { ...found, id: `o${observations.length + 1}` };
    observations.push(observation);
    return describeObservation(observation);
  });
  return { conversation: { ...conversation, observations }, text: lines.join("\n") || "Nothing found.", failed: false };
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
  return lookupFailed(conversation, result.subject);
}

export function lookupFailed(conversation: Conversation, subject: string): Lookup {
  const notChecked = [...conversation.notChecked.filter((other) => other !== subject), subject];
  const text = `not checked: the ${subject} lookup failed. This does not mean that there is nothing.`;
  return refused({ ...conversation, notChecked }, text);
}

/** Runs, once in a conversation, each tool that can be run. That saves the model a round trip. */
export async function prefetch(
  start: Conversation,
  tools: readonly Tool[],
  context: ToolContext,
  log: Log,
): Promise<Lookup> {
  const { customerId } = context;
  let conversation = start;
  const texts: string[] = [];
  for (const { name, needsCustomer, prefetch: inputsFor } of tools) {
    const inputs = inputsFor(context);
    const isOutOfReach = needsCustomer && customerId === undefined;
    if (inputs.length === 0 || isOutOfReach || conversation.prefetched.includes(name)) continue;
    texts.push(`${name}:`);
    for (const input of inputs) {
      const lookup = await lookUp(conversation, { name, input }, context, log);
      conversation = lookup.conversation;
      texts.push(lookup.text);
    }
    conversation = { ...conversation, prefetched: [...conversation.prefetched, name] };
  }
  return { conversation, text: texts.join("\n"), failed: false };
}
