import type Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import type { Charge } from "../../ticket/budget/index.ts";

const rate = z.number().nonnegative();

/** Dollars per million tokens, which is also millionths of a dollar per token. */
export const Rates = z.strictObject({
  input: rate,
  output: rate,
  cacheWrite5m: rate,
  cacheWrite1h: rate,
  cacheRead: rate,
});
export type Rates = z.infer<typeof Rates>;

/** `long` replaces every rate once a prompt passes that many tokens. */
type Price = Rates & { long?: { over: number; rates: Rates } };
export type Prices = ReadonlyMap<string, Price>;

function rates(input: number, output: number, cacheWrite5m: number, cacheWrite1h: number, cacheRead: number): Rates {
  return { input, output, cacheWrite5m, cacheWrite1h, cacheRead };
}

function priced(price: Price, ...names: string[]): [string, Price][] {
  return names.map((name) => [`claude-${name}`, price]);
}

/** List prices on 25 December 2026, by exact model id. Some cache rates are from third parties: see docs/settings.md. */
export const LIST_PRICES: Prices = new Map([
  ...priced(rates(2, 10, 2.5, 4, 0.1), "sonnet-5-6", "sonnet-5-5"),
  ...priced(rates(2, 10, 2.5, 4, 0.2), "sonnet-5"),
  ...priced(rates(3, 15, 3.75, 6, 0.3), "sonnet-4-6"),
  ...priced(rates(4, 20, 5, 8, 0.2), "opus-5-6", "opus-5-5"),
  ...priced(rates(5, 25, 6.25, 10, 0.5), "opus-5", "opus-4-8", "opus-4-7", "opus-4-6"),
  ...priced(rates(8, 40, 10, 16, 0.2), "fable-5-2"),
  ...priced(rates(10, 50, 12.5, 20, 0.25), "fable-5-1"),
  ...priced(rates(10, 50, 12.5, 20, 1), "fable-5"),
  ...priced(rates(1, 5, 1.25, 2, 0.1), "haiku-4-5", "haiku-4-5-20251001"),
  ...priced(
    { ...rates(0.1, 0.5, 0.125, 0.2, 0.01), long: { over: 100_000, rates: rates(0.5, 2.5, 0.625, 1, 0.05) } },
    "haiku-5-5",
  ),
]);

/** An unpriced model counts against the budgets at the dearest rates above, so that it is never free to run. */
const CEILING = rates(10, 50, 12.5, 20, 1);
const US_ONLY_SURCHARGE = 1.1;

function ratesFor(prices: Prices, model: string, promptTokens: number): Rates {
  const price: Price = prices.get(model) ?? CEILING;
  return price.long && promptTokens > price.long.over ? price.long.rates : price;
}

/** The API scales a larger image down until it costs this. */
export const IMAGE_TOKENS = 4_784;
const PAGE_TEXT_TOKENS = 3_000;

/** Each page is sent as a picture and as text. The API extracts the text its own way, so a full page is the least allowed. */
export function pdfTokens(pages: number, textBytes: number): number {
  return pages * IMAGE_TOKENS + Math.max(textBytes, pages * PAGE_TEXT_TOKENS);
}

/**
 * No token is shorter than a byte, and the dearest way to send one is to write it to the cache. Size says nothing of
 * what an image or a PDF costs, so those are left out of `request` and counted in `mediaTokens`.
 */
export function worstCaseMicroUsd(prices: Prices, request: Anthropic.MessageCreateParams, mediaTokens = 0): number {
  const tokens = Buffer.byteLength(JSON.stringify(request)) + mediaTokens;
  const { input, cacheWrite5m, output } = ratesFor(prices, request.model, tokens);
  return Math.ceil(tokens * Math.max(input, cacheWrite5m) + request.max_tokens * output);
}

export function chargeFor(prices: Prices, model: string, usage: Anthropic.Usage): Charge {
  const cacheReadTokens = usage.cache_read_input_tokens ?? 0;
  // The total and its breakdown describe the same tokens. Without a breakdown they are the 5-minute ones we ask for.
  const write1h = usage.cache_creation?.ephemeral_1h_input_tokens ?? 0;
  const write5m = usage.cache_creation?.ephemeral_5m_input_tokens ?? usage.cache_creation_input_tokens ?? 0;

  const price = ratesFor(prices, model, usage.input_tokens + cacheReadTokens + write5m + write1h);
  const costWith = (writes: number): number => {
    const rest =
      usage.input_tokens * price.input + usage.output_tokens * price.output + cacheReadTokens * price.cacheRead;
    return Math.round((rest + writes) * (usage.inference_geo === "us" ? US_ONLY_SURCHARGE : 1));
  };
  return {
    inputTokens: usage.input_tokens,
    outputTokens: usage.output_tokens,
    cacheReadTokens,
    cacheWriteTokens: write5m + write1h,
    microUsd: costWith(write5m * price.cacheWrite5m + write1h * price.cacheWrite1h),
    warmMicroUsd: costWith((write5m + write1h) * price.cacheRead),
    estimated: false,
  };
}
