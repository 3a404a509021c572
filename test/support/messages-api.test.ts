import Anthropic from "@anthropic-ai/sdk";
import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { INVALID_REQUESTS } from "./messages-api/invalid-requests.ts";
import { apiError, dropConnection, json, stop, text, toolCalls } from "./messages-api/replies.ts";
import { type MessagesApi, type MessagesRequest, type Script, startMessagesApi } from "./messages-api/server.ts";

type Send = (fields?: object, options?: Anthropic.RequestOptions) => Promise<Anthropic.Message>;

const QUESTION = { role: "user", content: "Why was I charged twice?" } as const;
const MARK = { cache_control: { type: "ephemeral" } } as const;
const LOOKUP = { name: "lookup", strict: true, input_schema: zodOutputFormat(z.object({ id: z.string() })).schema };
const LOOK_UP = toolCalls({ name: "lookup", input: { id: "in_1" } }, { name: "not_offered", input: {} });

async function serve(script: Script = () => text("Hello")): Promise<{ api: MessagesApi; send: Send }> {
  const api = await startMessagesApi(script, { extraModels: ["claude-next"] });
  onTestFinished(api.close);
  const client = new Anthropic({ apiKey: api.apiKey, baseURL: api.url, maxRetries: 0, timeout: 10_000 });
  const valid: MessagesRequest = { model: "claude-sonnet-5-6", max_tokens: 8000, messages: [QUESTION] };
  return { api, send: (fields, options) => client.messages.create({ ...valid, ...fields }, options) };
}

describe("refusals", () => {
  test.each(INVALID_REQUESTS)("%s is a 400", async (_fault, fields, refusal) => {
    const { api, send } = await serve();

    await expect(send(fields)).rejects.toBeInstanceOf(Anthropic.BadRequestError);
    expect(api.rejected).toEqual([{ status: 400, message: expect.stringContaining(refusal) }]);
    expect(api.requests).toEqual([]);
  });

  test("a wrong key, an old version and an unknown model are refused", async () => {
    const { api, send } = await serve();

    await expect(send({}, { headers: { authorization: "Bearer wrong" } })).rejects.toThrow("bearer");
    await expect(send({}, { headers: { "anthropic-version": "2023-06-01" } })).rejects.toThrow("anthropic-version");
    await expect(send({ model: "claude-sonnet-4-5" })).rejects.toThrow("claude-sonnet-4-5");
    await send({ model: "claude-next" });

    expect(api.rejected.map(({ status }) => status)).toEqual([401, 400, 404]);
  });
});

describe("replies", () => {
  test("the recommended request gets thinking, then the script's JSON even if it breaks the schema", async () => {
    const { api, send } = await serve(() => ({ ...json({ wrong: true }), usage: { output_tokens: 7 } }));
    const Step = z.discriminatedUnion("kind", [z.object({ kind: z.literal("a") }), z.object({ kind: z.literal("b") })]);
    const Report = z.object({
      minimum: z.int().min(1).nullable(),
      steps: z.array(Step).max(8),
      by: z.email().optional(),
    });
    const output_config = { effort: "medium", format: { type: "json_schema", schema: zodOutputFormat(Report).schema } };

    const message = await send({ ...MARK, system: "Help.", tools: [LOOKUP], output_config });

    expect(message.stop_reason).toBe("end_turn");
    expect(message.content).toMatchObject([{ type: "thinking", thinking: "" }, { text: '{"wrong":true}' }]);
    expect(message.usage.output_tokens).toBe(7);
    expect(api.usages).toEqual([{ model: "claude-sonnet-5-6", ...message.usage }]);
    expect(api.requests).toMatchObject([{ system: "Help.", messages: [QUESTION] }]);
  });

  test("an old model does not think, and takes a prefill", async () => {
    const { send } = await serve();
    const messages = [QUESTION, { role: "assistant", content: "Because" }];

    expect((await send({ model: "claude-haiku-4-5", messages })).content).toMatchObject([{ type: "text" }]);
  });

  test("no tool is called under tool_choice none", async () => {
    const { send } = await serve(() => LOOK_UP);

    const message = await send({ tools: [LOOKUP], tool_choice: { type: "none" } });

    expect(message).toMatchObject({ stop_reason: "end_turn", content: [{ type: "thinking" }, { type: "text" }] });
  });

  test.each([
    [stop("max_tokens", '{"a":'), { stop_reason: "max_tokens", content: [{ type: "thinking" }, { text: '{"a":' }] }],
    [stop("refusal"), { stop_reason: "refusal", content: [], stop_details: { category: "cyber" } }],
    [stop("something_new"), { stop_reason: "something_new", stop_details: null }],
  ])("a script can stop for any reason (%#)", async (reply, expected) => {
    const { send } = await serve(() => reply);

    expect(await send()).toMatchObject(expected);
  });

  test("a scripted error reaches the client whole, and is not counted as a refusal", async () => {
    const errorCode = "enforced_spend_limit_reached";
    const { api, send } = await serve(() => apiError(429, { errorCode, retryAfter: 30 }));

    const error = await send().catch((thrown) => thrown);

    expect(error).toBeInstanceOf(Anthropic.RateLimitError);
    expect(error).toMatchObject({ type: "rate_limit_error", errorCode, requestID: expect.any(String) });
    expect(error.headers.get("retry-after")).toBe("30");
    expect(api).toMatchObject({ rejected: [], usages: [] });
  });

  test("a script can drop the connection", async () => {
    const { send } = await serve(dropConnection);

    await expect(send()).rejects.toBeInstanceOf(Anthropic.APIConnectionError);
  });

  test("a script that throws gives a 500 and is recorded", async () => {
    const mistake = new Error("unexpected request");
    const { api, send } = await serve(() => Promise.reject(mistake));

    await expect(send()).rejects.toMatchObject({ status: 500 });
    expect(api.scriptErrors).toEqual([mistake]);
  });

  test("closing does not wait for a script that never answers", async () => {
    const { api, send } = await serve(() => new Promise(() => {}));
    const outcome = send().catch((thrown) => thrown);
    await vi.waitFor(() => expect(api.requests).toHaveLength(1), { timeout: 10_000 });

    await api.close();

    expect(await outcome).toBeInstanceOf(Anthropic.APIConnectionError);
  });
});

describe("thinking blocks", () => {
  type Change = { fields?: object; question?: object; edit?: (turn: Anthropic.ContentBlock[]) => unknown[] };

  async function continueWith({ fields, question = QUESTION, edit = (turn) => turn }: Change): Promise<unknown> {
    const { send } = await serve(({ messages }) => (messages.length === 1 ? LOOK_UP : text("Done")));
    const setup = { system: "Help.", tools: [LOOKUP] };
    const { content } = await send(setup);
    const results = content
      .filter((block) => block.type === "tool_use")
      .map(({ id }) => ({ type: "tool_result", tool_use_id: id, content: "Paid" }));
    const messages = [question, { role: "assistant", content: edit(content) }, { role: "user", content: results }];
    return send({ ...setup, messages, ...fields });
  }

  test.each<[string, Change]>([
    ["nothing changed", {}],
    ["tool_choice changed", { fields: { tool_choice: { type: "none" } } }],
    ["a marker on the system prompt", { fields: { system: [{ type: "text", text: "Help.", ...MARK }] } }],
    ["a marker on a tool", { fields: { tools: [{ ...LOOKUP, ...MARK }] } }],
    [
      "a marker on a message",
      { question: { role: "user", content: [{ type: "text", text: QUESTION.content, ...MARK }] } },
    ],
    ["another model", { fields: { model: "claude-opus-5-6", system: "Review." } }],
  ])("a tool loop goes on with %s", async (_name, change) => {
    expect(await continueWith(change)).toMatchObject({ stop_reason: "end_turn" });
  });

  test.each<[string, Change, string]>([
    ["another system prompt", { fields: { system: "Help. It is 9:01." } }, "different conversation"],
    ["a tool removed", { fields: { tools: [] } }, "different conversation"],
    ["an earlier turn edited", { question: { role: "user", content: "[redacted]" } }, "different conversation"],
    ["thinking dropped", { edit: (turn) => turn.slice(1) }, "dropped"],
    ["thinking moved", { edit: (turn) => turn.toReversed() }, "must start with"],
    ["thinking edited", { edit: ([first, ...rest]) => [{ ...first, thinking: "Hm" }, ...rest] }, "signature"],
    ["text added to the turn", { edit: (turn) => [...turn, { type: "text", text: "Hm" }] }, "signature"],
  ])("a tool loop is refused with %s", async (_name, change, refusal) => {
    await expect(continueWith(change)).rejects.toThrow(refusal);
  });

  test("a text turn must keep its thinking too", async () => {
    const { send } = await serve();
    const { content } = await send();

    await send({ messages: [QUESTION, { role: "assistant", content }, QUESTION] });
    const withoutThinking = [QUESTION, { role: "assistant", content: "Hello" }, QUESTION];
    await expect(send({ messages: withoutThinking })).rejects.toThrow("dropped");
  });
});

describe("prompt caching", () => {
  const system = [{ type: "text", text: "Be exact. ".repeat(300), ...MARK }];
  const lines = (count: number): object[] => [
    { role: "user", content: Array(count).fill({ type: "text", text: "A" }) },
  ];

  test("a prefix is written once and read afterwards, and input_tokens leaves it out", async () => {
    const { send } = await serve();

    const { usage: first } = await send({ system });
    const { usage: second } = await send({ system });

    expect(first).toMatchObject({ input_tokens: 13, cache_creation_input_tokens: 757, cache_read_input_tokens: 0 });
    expect(second).toMatchObject({ input_tokens: 13, cache_creation_input_tokens: 0, cache_read_input_tokens: 757 });
  });

  test("writes are split by lifetime, and each lasts that long", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const { send } = await serve();
    const fields = { ...MARK, system: [{ ...system[0], cache_control: { type: "ephemeral", ttl: "1h" } }] };

    const { usage: first } = await send(fields);
    vi.setSystemTime(Date.now() + 6 * 60_000);
    const { usage: later } = await send(fields);

    expect(first.cache_creation).toEqual({ ephemeral_1h_input_tokens: 757, ephemeral_5m_input_tokens: 13 });
    expect(later).toMatchObject({ cache_read_input_tokens: 757, cache_creation_input_tokens: 13 });
  });

  test("a prefix under the model's minimum is not cached", async () => {
    const { send } = await serve();

    const { usage } = await send({ system, model: "claude-sonnet-5" });

    expect(usage).toMatchObject({ input_tokens: 770, cache_creation_input_tokens: 0 });
  });

  test.each([
    ["a few more blocks", { messages: lines(5) }, 764],
    ["more blocks than a breakpoint looks back over", { messages: lines(25) }, 757],
    ["another tool_choice", { tool_choice: { type: "none" } }, 757],
    ["another effort", { output_config: { effort: "low" } }, 757],
    ["other tools", { tools: [LOOKUP] }, 0],
    ["another model", { model: "claude-opus-5-6" }, 0],
  ])("with %s, the next request reads only what still matches", async (_name, fields, read) => {
    const { send } = await serve();
    const first = { ...MARK, system, messages: lines(1) };
    await send(first);

    expect((await send({ ...first, ...fields })).usage.cache_read_input_tokens).toBe(read);
  });

  test("parallel first calls all pay for the write", async () => {
    const { api, send } = await serve(async () => {
      await vi.waitFor(() => expect(api.requests).toHaveLength(2), { timeout: 10_000 });
      return text("Hello");
    });

    await Promise.all([send({ system }), send({ system })]);

    expect(api.usages.map((usage) => usage.cache_creation_input_tokens)).toEqual([757, 757]);
  });
});
