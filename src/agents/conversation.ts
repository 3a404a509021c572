import type Anthropic from "@anthropic-ai/sdk";
import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import type { z } from "zod";
import type { EngineName } from "../ticket/facts/index.ts";
import type { Evidence, ForeignOffer, ToolOffer } from "../tools/tool.ts";
import type { Effort, ModelChoice } from "./team.ts";

export type Request = Anthropic.MessageCreateParamsNonStreaming;

/** Evidence with the label that a model cites it by. Labels mean nothing outside their own run. */
export interface Observation extends Evidence {
  id: string;
}

/**
 * All that a run needs to go on after a crash. Model, prompt and tools are pinned here because the API binds
 * thinking blocks to them: a request may be appended to, and never edited.
 */
export interface Conversation {
  engine: EngineName;
  request: Request;
  maxTurns: number;
  turns: number;
  observations: Observation[];
  /** Subjects whose latest lookup failed. */
  notChecked: string[];
  /** Tools that code has already run for it. */
  prefetched: string[];
  /** The questions and answers from other agents that it has been handed, by request id. */
  delivered: string[];
  sentBack: number;
  /** Stop reasons that have had their one second chance. */
  retried: string[];
  /** The ids of the attachments that are put before its first message whenever it is sent. */
  shown?: string[];
}

export interface Brief extends ModelChoice {
  system: string;
  tools: readonly (ToolOffer | ForeignOffer)[];
  /** Absent for a run that ends with a tool call. */
  output?: z.ZodType | undefined;
  maxTurns: number;
}

/** Output tokens, which include thinking. Each call reserves this much, so it also decides how many fit a budget at once. */
const ROOM: Record<Effort, number> = {
  none: 6_000,
  low: 8_000,
  medium: 16_000,
  high: 24_000,
  xhigh: 32_000,
  max: 32_000,
};

export function startConversation(engine: EngineName, brief: Brief): Conversation {
  const { model, effort, system, tools, output, maxTurns } = brief;
  // Tools and instructions hold nothing of one ticket, so the next ticket reads what this one wrote.
  const cached = { cache_control: { type: "ephemeral" } } as const;
  const request: Request = {
    model,
    max_tokens: ROOM[effort],
    system: [{ type: "text", text: system, ...cached }],
    ...(tools.length > 0 && { tools: tools.map(toolDefinition) }),
    output_config: {
      ...(effort !== "none" && { effort }),
      ...(output && { format: { type: "json_schema", schema: schemaOf(output) } }),
    },
    messages: [],
  };
  return {
    engine,
    request,
    maxTurns,
    turns: 0,
    observations: [],
    notChecked: [],
    prefetched: [],
    delivered: [],
    sentBack: 0,
    retried: [],
  };
}

/** Another model goes on from here. It reads all but the first one's thinking, and starts with all of its turns. */
export function withModel(conversation: Conversation, { model, effort }: ModelChoice): Conversation {
  const { request, turns, maxTurns } = conversation;
  const { effort: _, ...config } = request.output_config ?? {};
  const output_config = { ...config, ...(effort !== "none" && { effort }) };
  return {
    ...conversation,
    maxTurns: turns + maxTurns,
    request: { ...request, model, max_tokens: ROOM[effort], output_config },
  };
}

const schemas = new WeakMap<z.ZodType, Record<string, unknown>>();

/** Converting a schema costs more than the rest of starting a run, and there are only a few. */
function schemaOf(type: z.ZodType): Record<string, unknown> {
  const schema = schemas.get(type) ?? zodOutputFormat(type).schema;
  schemas.set(type, schema);
  return schema;
}

function toolDefinition(offer: ToolOffer | ForeignOffer): Anthropic.Tool {
  if ("input_schema" in offer) return offer;
  const { name, description, input } = offer;
  return { name, description, strict: true, input_schema: { ...schemaOf(input), type: "object" } };
}

export function append(conversation: Conversation, message: Anthropic.MessageParam): Conversation {
  const { request } = conversation;
  return { ...conversation, request: { ...request, messages: [...request.messages, message] } };
}

export function refuseCalls(
  conversation: Conversation,
  calls: readonly Anthropic.ToolUseBlockParam[],
  reason: string,
): Conversation {
  const refusal = { type: "tool_result", is_error: true, content: reason.toWellFormed() } as const;
  return append(conversation, { role: "user", content: calls.map(({ id }) => ({ ...refusal, tool_use_id: id })) });
}

export function nextRequest({ request, turns, maxTurns }: Conversation): Request {
  if (!request.tools) return request;
  const isLast = turns + 1 >= maxTurns;
  const toolTurns = request.messages.filter(
    ({ content }) => typeof content !== "string" && content[0]?.type === "tool_result",
  );
  return {
    ...request,
    // Writing costs more than sending, and most runs report after one lookup. A second shows that more may follow.
    ...(toolTurns.length > 1 && !isLast && { cache_control: { type: "ephemeral" } }),
    // On the last turn only a report is of use. The tools stay, as removing them would unbind the thinking blocks.
    ...(isLast && request.output_config?.format && { tool_choice: { type: "none" } }),
  };
}

export function permittedTools({ request }: Conversation): string[] {
  return (request.tools ?? []).flatMap((tool) => ("name" in tool ? [tool.name] : []));
}

/** The ids of every call so far to that tool, in order. */
export function callsTo(tool: string, { messages }: Request): string[] {
  const blocks = messages.flatMap(({ content }) => (typeof content === "string" ? [] : content));
  return blocks.flatMap((block) => (block.type === "tool_use" && block.name === tool ? [block.id] : []));
}
