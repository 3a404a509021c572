import { reject } from "./rejection.ts";
import type { Effort, Request, ThinkingType } from "./request.ts";

export type Model = {
  thinkingTypes: readonly ThinkingType[];
  thinksByDefault: boolean;
  /** A thinking type that is accepted only up to effort `high`. */
  limitedThinkingType?: ThinkingType;
  bindsThinking: boolean;
  efforts: readonly Effort[];
  acceptsForcedTools: boolean;
  acceptsPrefill: boolean;
  maxOutputTokens: number;
  minCachedTokens: number;
};

const LATEST: Model = {
  thinkingTypes: ["adaptive"],
  thinksByDefault: true,
  bindsThinking: true,
  efforts: ["low", "medium", "high", "xhigh", "max"],
  acceptsForcedTools: false,
  acceptsPrefill: false,
  maxOutputTokens: 128_000,
  minCachedTokens: 512,
};
const V5: Model = {
  ...LATEST,
  thinkingTypes: ["adaptive", "disabled"],
  bindsThinking: false,
  acceptsForcedTools: true,
};
const V4_7: Model = { ...V5, thinksByDefault: false };
const V4_6: Model = {
  ...V4_7,
  thinkingTypes: ["adaptive", "enabled", "disabled"],
  efforts: ["low", "medium", "high", "max"],
};
const HAIKU_4_5: Model = {
  ...V4_7,
  thinkingTypes: ["enabled", "disabled"],
  efforts: [],
  acceptsPrefill: true,
  maxOutputTokens: 64_000,
  minCachedTokens: 4096,
};
const OPUS_4_5: Model = { ...HAIKU_4_5, efforts: ["low", "medium", "high"] };

/** Where a model's rules are not documented, it takes those of its nearest relative. */
const MODELS = new Map<string, Model>([
  ["claude-sonnet-5-6", LATEST],
  ["claude-opus-5-6", LATEST],
  ["claude-opus-5-5", LATEST],
  ["claude-fable-5-2", LATEST],
  ["claude-fable-5-1", LATEST],
  ["claude-mythos-5-2", LATEST],
  ["claude-mythos-5-1", LATEST],
  [
    "claude-sonnet-5-5",
    { ...LATEST, thinkingTypes: ["adaptive", "between_tools"], limitedThinkingType: "between_tools" },
  ],
  ["claude-haiku-5-5", { ...V5, bindsThinking: true, limitedThinkingType: "disabled" }],
  ["claude-fable-5", { ...V5, thinkingTypes: ["adaptive"] }],
  ["claude-mythos-5", { ...V5, thinkingTypes: ["adaptive"] }],
  ["claude-sonnet-5", { ...V5, minCachedTokens: 1024 }],
  ["claude-opus-5", { ...V5, limitedThinkingType: "disabled" }],
  ["claude-opus-4-8", { ...V4_7, minCachedTokens: 1024 }],
  ["claude-opus-4-7", { ...V4_7, minCachedTokens: 2048 }],
  ["claude-opus-4-6", { ...V4_6, minCachedTokens: 4096 }],
  ["claude-sonnet-4-6", { ...V4_6, minCachedTokens: 1024 }],
  ["claude-haiku-4-5", HAIKU_4_5],
  ["claude-haiku-4-5-20251001", HAIKU_4_5],
  ["claude-opus-4-5", OPUS_4_5],
  ["claude-opus-4-5-20251101", OPUS_4_5],
]);

export function modelNamed(id: string, extraModels: readonly string[]): Model {
  return MODELS.get(id) ?? (extraModels.includes(id) ? LATEST : reject(`model: ${id}`, 404));
}

/** What `GET /v1/models/ID` says, as far as Backline reads it. */
export function modelInfo(id: string, extraModels: readonly string[]) {
  const model = modelNamed(id, extraModels);
  const levels = LATEST.efforts.map((level) => [level, { supported: model.efforts.includes(level) }]);
  const effort = { supported: model.efforts.length > 0, ...Object.fromEntries(levels) };
  return {
    type: "model",
    id,
    lifecycle: model === OPUS_4_5 ? "deprecated" : "active",
    retires_at: model === OPUS_4_5 ? "2027-01-22T00:00:00Z" : null,
    capabilities: { effort, structured_outputs: { supported: true } },
  };
}

export function thinks({ thinking }: Request, model: Model): boolean {
  return thinking ? thinking.type !== "disabled" : model.thinksByDefault;
}

export function checkModelSupport(request: Request, model: Model): void {
  const { thinking, tool_choice, max_tokens } = request;
  const { effort } = request.output_config;
  const unsupported = (what: string): never => reject(`${what} is not supported by ${request.model}`);

  if (max_tokens > model.maxOutputTokens) unsupported(`max_tokens above ${model.maxOutputTokens}`);
  if (effort && !model.efforts.includes(effort)) unsupported(`output_config.effort "${effort}"`);
  if (thinking && !model.thinkingTypes.includes(thinking.type)) unsupported(`thinking.type "${thinking.type}"`);
  if (thinking && thinking.type === model.limitedThinkingType && (effort === "xhigh" || effort === "max")) {
    unsupported(`thinking.type "${thinking.type}" at effort "${effort}"`);
  }
  if (thinking?.type === "enabled" && thinking.budget_tokens >= max_tokens) {
    reject("max_tokens must be greater than thinking.budget_tokens");
  }

  const forced = tool_choice.type === "any" || tool_choice.type === "tool";
  if (forced && !model.acceptsForcedTools) unsupported("A forced tool_choice");
  if (forced && thinking?.type === "enabled") unsupported("A forced tool_choice with thinking enabled");
  if (request.messages.at(-1)?.role === "assistant" && !model.acceptsPrefill) unsupported("Assistant prefill");
}
