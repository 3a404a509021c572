import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import type Anthropic from "@anthropic-ai/sdk";
import { substance, tokensIn } from "./prompt.ts";
import type { CacheUse } from "./prompt-cache.ts";
import { type ErrorReply, type MessageReply, type ReplyBlock, text } from "./replies.ts";
import type { Block, Request } from "./request.ts";

/** What a thinking block is billed at, although its text is withheld. */
const THINKING_TOKENS = 20;

const ERROR_TYPES: Record<number, string> = {
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  409: "conflict_error",
  413: "request_too_large",
  429: "rate_limit_error",
  504: "timeout_error",
  529: "overloaded_error",
};

/** The real API constrains what the model writes, so under `tool_choice: none` no call can come out. */
export function constrained(reply: MessageReply, request: Request): MessageReply {
  const callsTools = reply.content.some(({ type }) => type === "tool_use");
  if (!callsTools || request.tool_choice.type !== "none") return reply;
  return { ...text("I cannot call any more tools."), usage: reply.usage };
}

export function toBlock(block: ReplyBlock): Block {
  if (block.type === "text") return { ...block, citations: null };
  // Unchecked on purpose: a script may play a model that misbehaves.
  const input = block.input as Record<string, unknown>;
  return { type: "tool_use", id: block.id ?? newId("toolu"), name: block.name, input, caller: { type: "direct" } };
}

export function usageOf(request: Request, content: readonly Block[], cache: CacheUse): Anthropic.Usage {
  const visible = content.filter(({ type }) => type !== "thinking");
  const thinkingTokens = visible.length < content.length ? THINKING_TOKENS : 0;
  return {
    input_tokens: cache.uncached,
    output_tokens: tokensIn(visible.map(substance)) + thinkingTokens,
    output_tokens_details: { thinking_tokens: thinkingTokens },
    cache_read_input_tokens: cache.read,
    cache_creation_input_tokens: cache.written["5m"] + cache.written["1h"],
    cache_creation: { ephemeral_5m_input_tokens: cache.written["5m"], ephemeral_1h_input_tokens: cache.written["1h"] },
    server_tool_use: null,
    service_tier: "standard",
    inference_geo: request.inference_geo ?? "global",
    speed: request.speed ?? "standard",
  };
}

export function sendMessage(
  response: ServerResponse,
  reply: MessageReply,
  message: { model: string; content: readonly Block[]; usage: Anthropic.Usage },
): void {
  send(response, 200, newId("req"), {
    id: newId("msg"),
    type: "message",
    role: "assistant",
    ...message,
    stop_reason: reply.stopReason,
    stop_details: reply.stopDetails ?? null,
    stop_sequence: null,
    container: null,
    diagnostics: null,
  });
}

export function sendError(response: ServerResponse, reply: ErrorReply): void {
  const { status, errorCode, retryAfter } = reply;
  const type = reply.type ?? ERROR_TYPES[status] ?? (status < 500 ? "invalid_request_error" : "api_error");
  const error = { type, message: reply.message ?? type, details: errorCode && { error_code: errorCode } };
  const requestId = newId("req");

  if (retryAfter !== undefined) response.setHeader("retry-after", retryAfter);
  send(response, status, requestId, { type: "error", error, request_id: requestId });
}

export function send(response: ServerResponse, status: number, requestId: string, body: unknown): void {
  const json = JSON.stringify(body);
  response.writeHead(status, { "content-type": "application/json", "request-id": requestId }).end(json);
}

function newId(kind: string): string {
  return `${kind}_${randomUUID().replaceAll("-", "")}`;
}
