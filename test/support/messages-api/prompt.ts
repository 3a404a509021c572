import { createHash } from "node:crypto";
import { mediaTokens } from "./media.ts";
import type { Block, Tool } from "./request.ts";

/** What the model reads of a block or tool: no cache markers, and none of the fields a client may leave out. */
export function substance(part: Block | Tool): unknown {
  const bare = { ...part, cache_control: undefined, caller: undefined };
  if (part.type === "tool_result" || part.type === "search_result") {
    return { ...bare, content: part.content.map(substance) };
  }
  return part.type === "text" ? { type: part.type, text: part.text } : bare;
}

/** The order of keys in tool inputs and schemas counts, as it does for the real cache. */
export function digest(...values: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(values)).digest("base64url");
}

/** A token is four characters of JSON. An image or a PDF costs what it shows, whatever its size. */
export function tokensIn(value: unknown): number {
  let attachments = 0;
  const characters = JSON.stringify(value, (key, field) => {
    if (key !== "source" || field?.type !== "base64") return field;
    attachments += mediaTokens(field);
    return undefined;
  }).length;
  return Math.ceil(characters / 4) + attachments;
}
