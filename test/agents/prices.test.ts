import type Anthropic from "@anthropic-ai/sdk";
import { expect, test } from "vitest";
import { chargeFor } from "../../src/agents/engines/prices.ts";
import { describeUsage, LIST_PRICES } from "../../src/ticket/budget/index.ts";

const cost = (model: string, usage: Partial<Anthropic.Usage>) =>
  chargeFor(LIST_PRICES, { model: `claude-${model}` }, {
    input_tokens: 1_000,
    output_tokens: 100,
    ...usage,
  } as Anthropic.Usage).microUsd;

test("cache writes are priced by their lifetime, and not again as a total", () => {
  const cache_creation = { ephemeral_5m_input_tokens: 600, ephemeral_1h_input_tokens: 400 };

  expect(cost("sonnet-5-6", { cache_creation, cache_creation_input_tokens: 1_000 })).toBe(3_000 + 1_500 + 1_600);
  expect(cost("sonnet-5-6", { cache_creation: null, cache_creation_input_tokens: 1_000 })).toBe(3_000 + 2_500);
});

test("a long prompt, cached or not, moves the whole call to the dearer row", () => {
  expect(cost("haiku-5-5", { cache_read_input_tokens: 99_000 })).toBe(100 + 50 + 990);
  expect(cost("haiku-5-5", { cache_read_input_tokens: 100_000 })).toBe(500 + 250 + 5_000);
});

test("inference kept in the US costs a tenth more", () => {
  expect(cost("sonnet-5-6", { inference_geo: "us" })).toBe(3_300);
});

test("a fraction of a cent is not rounded to nothing", () => {
  expect(describeUsage({ calls: 1, tokens: 90, usd: 0.000_12, estimatedUsd: 0.000_12, estimated: false })).toBe(
    "$0.00012 (1 model call)",
  );
});

test("a call is also priced as if its cache had been warm, since a shadow's seldom is", () => {
  const usage = { input_tokens: 0, output_tokens: 0, cache_creation_input_tokens: 1_000 } as Anthropic.Usage;

  const model = "claude-sonnet-5-6";

  expect(chargeFor(LIST_PRICES, { model }, usage)).toMatchObject({ microUsd: 2_500, warmMicroUsd: 100 });
  // A mark on the whole request caches the ticket's own words, which are never warm.
  expect(chargeFor(LIST_PRICES, { model, cache_control: { type: "ephemeral" } }, usage).warmMicroUsd).toBe(2_500);
});
