import { z } from "zod";
import { reject } from "./rejection.ts";

const JsonObject = z.record(z.string(), z.unknown());
const Identifier = z.string().regex(/^[a-zA-Z0-9_-]{1,64}$/);
const CacheControl = z.strictObject({ type: z.literal("ephemeral"), ttl: z.enum(["5m", "1h"]).default("5m") });
const cacheable = { cache_control: CacheControl.nullish() };
const citable = { citations: z.strictObject({ enabled: z.boolean().optional() }).nullish() };

/** A string is short for one text block. */
function blocksOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  const expand = (text: string): unknown[] => (text === "" ? [] : [{ type: "text", text }]);
  return z.preprocess((value) => (typeof value === "string" ? expand(value) : value), z.array(item));
}

const Text = z.strictObject({
  type: z.literal("text"),
  text: z.string().regex(/\S/, "text content blocks must contain non-whitespace text"),
  ...cacheable,
});
const CitingText = Text.extend({ citations: z.array(JsonObject).nullish() });

const Reference = z.looseObject({ type: z.enum(["url", "file", "text", "content"]) });
const base64 = { type: z.literal("base64"), data: z.string().min(1) };
const ImageData = z.strictObject({
  ...base64,
  media_type: z.enum(["image/jpeg", "image/png", "image/gif", "image/webp"]),
});
const PdfData = z.strictObject({ ...base64, media_type: z.literal("application/pdf") });
const Image = z.strictObject({
  type: z.literal("image"),
  source: z.discriminatedUnion("type", [ImageData, Reference]),
  ...cacheable,
});
const Document = z.strictObject({
  type: z.literal("document"),
  source: z.discriminatedUnion("type", [PdfData, Reference]),
  title: z.string().nullish(),
  context: z.string().nullish(),
  ...citable,
  ...cacheable,
});
const SearchResult = z.strictObject({
  type: z.literal("search_result"),
  source: z.string(),
  title: z.string(),
  content: z.array(Text).min(1),
  ...citable,
  ...cacheable,
});
const ToolResult = z.strictObject({
  type: z.literal("tool_result"),
  tool_use_id: Identifier,
  content: blocksOf(z.discriminatedUnion("type", [Text, Image, Document, SearchResult])).default([]),
  is_error: z.boolean().optional(),
  ...cacheable,
});
const ToolUse = z.strictObject({
  type: z.literal("tool_use"),
  id: Identifier,
  name: z.string().min(1),
  input: JsonObject,
  caller: z.strictObject({ type: z.literal("direct") }).optional(),
  ...cacheable,
});
const Thinking = z.strictObject({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() });

const UserBlock = z.discriminatedUnion("type", [Text, Image, Document, SearchResult, ToolResult]);
const AssistantBlock = z.discriminatedUnion("type", [CitingText, Thinking, ToolUse]);
export type Block = z.infer<typeof UserBlock> | z.infer<typeof AssistantBlock>;

const Turn = z.discriminatedUnion("role", [
  z.strictObject({ role: z.literal("user"), content: blocksOf(UserBlock) }),
  z.strictObject({ role: z.literal("assistant"), content: blocksOf(AssistantBlock) }),
  z.strictObject({ role: z.literal("system"), content: blocksOf(Text) }),
]);

const Tool = z.strictObject({
  type: z.literal("custom").nullish(),
  name: Identifier,
  description: z.string().optional(),
  input_schema: JsonObject,
  input_examples: z.array(JsonObject).optional(),
  strict: z.boolean().optional(),
  ...cacheable,
});
export type Tool = z.infer<typeof Tool>;

const serial = { disable_parallel_tool_use: z.boolean().optional() };
const ToolChoice = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("none") }),
  z.strictObject({ type: z.enum(["auto", "any"]), ...serial }),
  z.strictObject({ type: z.literal("tool"), name: z.string(), ...serial }),
]);

const display = z.enum(["summarized", "omitted"]).nullish();
const ThinkingConfig = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("disabled") }),
  z.strictObject({ type: z.enum(["adaptive", "between_tools"]), display }),
  z.strictObject({ type: z.literal("enabled"), budget_tokens: z.int().min(1024), display }),
]);
export type ThinkingType = z.infer<typeof ThinkingConfig>["type"];

const Effort = z.enum(["low", "medium", "high", "xhigh", "max"]);
export type Effort = z.infer<typeof Effort>;

/** Strict throughout: what this server does not model is refused, so a test cannot pass by its being ignored. */
const Request = z.strictObject({
  model: z.string(),
  max_tokens: z.int().min(0),
  messages: z.array(Turn).min(1),
  system: blocksOf(Text).default([]),
  tools: z.array(Tool).default([]),
  tool_choice: ToolChoice.default({ type: "auto" }),
  thinking: ThinkingConfig.optional(),
  output_config: z
    .strictObject({
      effort: Effort.nullish(),
      format: z.strictObject({ type: z.literal("json_schema"), schema: JsonObject }).nullish(),
    })
    .default({}),
  metadata: z.strictObject({ user_id: z.string().max(256).nullish() }).optional(),
  stop_sequences: z.array(z.string().regex(/\S/)).optional(),
  service_tier: z.enum(["auto", "standard_only"]).optional(),
  inference_geo: z.string().nullish(),
  speed: z.enum(["standard", "fast"]).nullish(),
  stream: z.literal(false, "this test server does not stream").optional(),
  ...cacheable,
});
export type Request = z.infer<typeof Request>;

export function parseJson(body: string): unknown {
  try {
    return JSON.parse(body, (key, value: unknown) => {
      if (!key.isWellFormed() || (typeof value === "string" && !value.isWellFormed())) {
        throw new SyntaxError("lone surrogate in string");
      }
      return value;
    });
  } catch (error) {
    return reject(`The request body is not valid JSON: ${String(error)}`);
  }
}

export function parseRequest(body: unknown): Request {
  const parsed = Request.safeParse(body);
  if (parsed.success) return parsed.data;
  return reject(parsed.error.issues.map(({ path, message }) => `${path.join(".") || "body"}: ${message}`).join("; "));
}

/** The block and every block inside it. */
export function withNested(block: Block): Block[] {
  const holdsBlocks = block.type === "tool_result" || block.type === "search_result";
  return [block, ...(holdsBlocks ? block.content.flatMap(withNested) : [])];
}

export function messageBlocks(request: Request): Block[] {
  return request.messages.flatMap(({ content }) => content.flatMap(withNested));
}
