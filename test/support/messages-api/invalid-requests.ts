import { pdf, png } from "../files.ts";

type Fields = Record<string, unknown>;
/** What is wrong, the fields that replace those of a valid request, and part of the refusal. */
type InvalidRequest = [fault: string, fields: Fields, refusal: string];

const user = (...content: unknown[]): Fields => ({ role: "user", content });
const assistant = (...content: unknown[]): Fields => ({ role: "assistant", content });
const words = (text = "Hello"): Fields => ({ type: "text", text });
const marked = (ttl = "5m"): Fields => ({ ...words(), cache_control: { type: "ephemeral", ttl } });
const call = (id: string): Fields => ({ type: "tool_use", id, name: "lookup", input: {} });
const result = (id: string, more: Fields = {}): Fields => ({ type: "tool_result", tool_use_id: id, ...more });
const saying = (...content: unknown[]): Fields => ({ messages: [user(...content)] });
const after = (...turns: Fields[]): Fields => ({ messages: [user(words()), ...turns] });
const answering = (...content: unknown[]): Fields => after(assistant(call("a")), user(...content));
const format = (schema: Fields): Fields => ({ output_config: { format: { type: "json_schema", schema } } });
const field = (schema: Fields): Fields => format(object({ field: schema }));

function found(enabled: boolean): Fields {
  return { type: "search_result", source: "kb", title: "Refunds", content: [words()], citations: { enabled } };
}

function object(properties: Fields = {}, required = Object.keys(properties)): Fields {
  return { type: "object", properties, required, additionalProperties: false };
}

function tool(name = "lookup", input_schema = object()): Fields {
  return { name, input_schema, strict: true };
}

function many(count: number, schema: Fields): Fields {
  return Object.fromEntries(Array.from({ length: count }, (_, index) => [`name${index}`, schema]));
}

const STRING = { type: "string" };
const NULLABLE = { anyOf: [STRING, { type: "null" }] };
const PDF = { type: "document", source: { type: "base64", media_type: "application/pdf", data: "AAAA" } };
const image = (data: Buffer, media_type = "image/png"): Fields => ({
  type: "image",
  source: { type: "base64", media_type, data: data.toString("base64") },
});
const document = (data: Buffer): Fields => ({ ...PDF, source: { ...PDF.source, data: data.toString("base64") } });
const HAIKU_4_5 = { model: "claude-haiku-4-5" };
const BUDGET = { thinking: { type: "enabled", budget_tokens: 1024 } };
const FORCED = { tools: [tool()], tool_choice: { type: "any" } };

export const INVALID_REQUESTS: InvalidRequest[] = [
  ["no max_tokens", { max_tokens: undefined }, "max_tokens"],
  ["too many max_tokens", { ...HAIKU_4_5, max_tokens: 64_001 }, "max_tokens above"],
  ["temperature", { temperature: 1 }, "temperature"],
  ["an unknown field", { response_format: {} }, "response_format"],
  ["no messages", { messages: [] }, "messages"],
  ["empty content", saying(), "must not be empty"],
  ["an empty text block", saying(words("")), "non-whitespace"],
  ["a blank system block", { system: [words(" \n")] }, "non-whitespace"],
  ["half an emoji", saying(words("😀".slice(0, 1))), "surrogate"],
  ["an assistant turn first", { messages: [assistant(words()), user(words())] }, "first message"],
  ["prefill", after(assistant(words())), "prefill"],
  ["a document from the assistant", after(assistant(PDF), user(words())), "messages.1.content.0"],
  ["an image of another type than it says", saying(image(png(), "image/jpeg")), "is not image/jpeg"],
  ["an image over 8,000 pixels wide", saying(image(png(8_001, 1))), "8000 pixels"],
  ["an image over 10 MB", saying(image(png(3_000, 3_000))), "10 MB"],
  ["a document that is no PDF", saying(PDF), "is not application/pdf"],
  ["an encrypted PDF", saying(document(Buffer.from("%PDF-1.4 trailer << /Encrypt 9 0 R >>"))), "encrypted"],
  ["a PDF of 601 pages", saying(document(pdf(601))), "600 pages"],
  ["citations on user text", saying({ ...words(), citations: [] }), "citations"],

  ["a forced tool", FORCED, "forced tool_choice"],
  ["a forced tool with a thinking budget", { ...HAIKU_4_5, ...FORCED, ...BUDGET }, "with thinking enabled"],
  ["forcing a missing tool", { ...HAIKU_4_5, tool_choice: { type: "tool", name: "x" } }, "no tool has that name"],
  ["thinking switched off", { thinking: { type: "disabled" } }, "thinking.type"],
  ["a thinking budget", BUDGET, "thinking.type"],
  ["a budget that leaves no room", { ...HAIKU_4_5, ...BUDGET, max_tokens: 1024 }, "budget_tokens"],
  ["adaptive thinking on an old model", { ...HAIKU_4_5, thinking: { type: "adaptive" } }, "thinking.type"],
  [
    "top effort without thinking",
    { model: "claude-haiku-5-5", thinking: { type: "disabled" }, output_config: { effort: "max" } },
    "at effort",
  ],
  ["effort on a model without it", { ...HAIKU_4_5, output_config: { effort: "low" } }, "effort"],
  ["xhigh on a 4.6 model", { model: "claude-sonnet-4-6", output_config: { effort: "xhigh" } }, "effort"],

  ["a dot in a tool name", { tools: [tool("kb.search")] }, "tools.0.name"],
  ["two tools of one name", { tools: [tool(), tool()] }, "unique"],
  ["a tool that takes a string", { tools: [tool("lookup", STRING)] }, "object schema"],
  ["an open object", field({ type: "object" }), "additionalProperties"],
  ["a schema without a type", field({}), "must have a type"],
  ["oneOf", field({ oneOf: [STRING] }), "oneOf"],
  ["not", field({ ...STRING, not: STRING }), '"not"'],
  ["anyOf beside type", field({ ...STRING, ...NULLABLE }), "beside"],
  ["a number bound", field({ type: "integer", minimum: 0 }), "minimum"],
  ["a length in a strict tool", { tools: [tool("a", object({ b: { ...STRING, minLength: 1 } }))] }, "minLength"],
  ["maxItems", field({ type: "array", items: STRING, maxItems: 8 }), "maxItems"],
  ["minItems of two", field({ type: "array", items: STRING, minItems: 2 }), "minItems"],
  ["an unknown format", field({ type: "array", items: { ...STRING, format: "phone" } }), "phone"],
  ["a lookahead", field({ ...STRING, pattern: "(?=a)" }), "pattern"],
  ["an enum of objects", field({ enum: [{}] }), "primitive"],
  ["recursion", field({ $ref: "#" }), "recursive"],
  ["an outside reference", field({ $ref: "other.json" }), "inside the same schema"],
  ["21 strict tools", { tools: Object.keys(many(21, {})).map((name) => tool(name)) }, "strict tools"],
  [
    "25 optional properties in all",
    { tools: [tool("a", object(many(12, STRING), []))], ...format(object(many(13, STRING), [])) },
    "optional properties",
  ],
  ["17 nullable properties", format(object(many(17, NULLABLE))), "union-typed"],

  ["a call without a result", answering(words()), "no tool_result"],
  ["a result without a call", saying(result("a")), "no tool_use"],
  ["two results for a call", answering(result("a"), result("a")), "single tool_result"],
  ["text before a result", answering(words(), result("a")), "come before"],
  ["an empty error result", answering(result("a", { is_error: true })), "is_error"],
  [
    "results spread over two turns",
    after(assistant(call("a"), call("b")), user(result("a")), user(result("b"))),
    "no tool_result",
  ],
  [
    "a call id used twice",
    after(assistant(call("a")), user(result("a")), assistant(call("a")), user(result("a"))),
    "unique",
  ],
  [
    "made-up thinking",
    after(assistant({ type: "thinking", thinking: "", signature: "abc" }, words()), user(words())),
    "signature",
  ],

  ["five breakpoints", { system: Array(4).fill(marked()), cache_control: { type: "ephemeral" } }, "Found 5"],
  ["a 1h mark after a 5m mark", { system: [marked("5m"), marked("1h")] }, "ttl 1h"],
  ["citations with a format", { ...saying(found(true)), ...format(object()) }, "output_config.format"],
  ["citations on some results", saying(found(true), found(false)), "or on none"],
  ["text beside a search result", answering(result("a", { content: [found(false), words()] })), "nothing else"],
];
