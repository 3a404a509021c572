import { reject } from "./rejection.ts";
import { type Block, messageBlocks, type Request } from "./request.ts";

export function checkConversation(request: Request): void {
  const { messages } = request;
  if (messages[0]?.role !== "user") reject('messages.0: the first message must use the "user" role');

  for (const [index, { content }] of messages.entries()) {
    if (content.length === 0) reject(`messages.${index}: content must not be empty`);
    checkResults(content, callIds(messages[index - 1]?.content ?? []), `messages.${index}`);
  }
  checkResults([], callIds(messages.at(-1)?.content ?? []), `messages.${messages.length}`);

  const blocks = messageBlocks(request);
  const ids = callIds(blocks);
  if (new Set(ids).size < ids.length) reject("messages: tool_use ids must be unique");
  checkCitations(blocks, request);
}

function callIds(blocks: readonly Block[]): string[] {
  return blocks.flatMap((block) => (block.type === "tool_use" ? [block.id] : []));
}

function checkResults(content: readonly Block[], calls: readonly string[], path: string): void {
  const results = content.filter((block) => block.type === "tool_result");
  const answered = results.map(({ tool_use_id }) => tool_use_id);

  const orphan = answered.find((id) => !calls.includes(id));
  if (orphan) reject(`${path}: tool_result ${orphan} has no tool_use in the previous message`);
  const unanswered = calls.find((id) => !answered.includes(id));
  if (unanswered) reject(`${path}: tool_use ${unanswered} has no tool_result immediately after it`);
  if (new Set(answered).size < answered.length) reject(`${path}: each tool_use must have a single tool_result`);
  if (content.slice(0, results.length).some(({ type }) => type !== "tool_result")) {
    reject(`${path}: tool_result blocks must come before any other content`);
  }

  for (const result of results) {
    if (result.is_error && result.content.length === 0) reject(`${path}: content cannot be empty if is_error is true`);
    const types = new Set(result.content.map(({ type }) => type));
    if (types.has("search_result") && types.size > 1) {
      reject(`${path}: a tool_result that holds a search_result may hold nothing else`);
    }
  }
}

function checkCitations(blocks: readonly Block[], request: Request): void {
  for (const type of ["search_result", "document"] as const) {
    const settings = new Set(blocks.flatMap((block) => (block.type === type ? [!!block.citations?.enabled] : [])));
    if (settings.size > 1) reject(`Citations must be enabled on every ${type} block or on none`);
    if (settings.has(true) && request.output_config.format) {
      reject("Citations cannot be used together with output_config.format");
    }
  }
}
