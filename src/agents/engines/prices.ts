import type Anthropic from "@anthropic-ai/sdk";
import { type Charge, type Prices, type Rates, ratesOf } from "../../ticket/budget/index.ts";

/** An unpriced model counts against the budgets at the dearest listed rates, so that it is never free to run. */
const CEILING: Rates = { input: 10, output: 50, cacheWrite5m: 12.5, cacheWrite1h: 20, cacheRead: 1 };
const US_ONLY_SURCHARGE = 1.1;

function ratesFor(prices: Prices, model: string, promptTokens: number): Rates {
  return ratesOf(prices, model, promptTokens) ?? CEILING;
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

export function chargeFor(
  prices: Prices,
  { model, cache_control }: Pick<Anthropic.MessageCreateParams, "model" | "cache_control">,
  usage: Anthropic.Usage,
): Charge {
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
  const microUsd = costWith(write5m * price.cacheWrite5m + write1h * price.cacheWrite1h);
  return {
    inputTokens: usage.input_tokens,
    outputTokens: usage.output_tokens,
    cacheReadTokens,
    cacheWriteTokens: write5m + write1h,
    microUsd,
    // A mark on the whole request caches this ticket's own words, which no earlier ticket could have written.
    warmMicroUsd: cache_control ? microUsd : costWith((write5m + write1h) * price.cacheRead),
    estimated: false,
  };
}
