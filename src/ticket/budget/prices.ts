import { z } from "zod";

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

/** Nothing for a model that has no price. */
export function ratesOf(prices: Prices, model: string, promptTokens: number): Rates | undefined {
  const price = prices.get(model);
  return price?.long && promptTokens > price.long.over ? price.long.rates : price;
}

/** What a call of this size would cost with no cache, in millionths of a dollar. */
export function listCost(model: string, inputTokens: number, outputTokens: number): number | null {
  const price = ratesOf(LIST_PRICES, model, inputTokens);
  return price ? Math.round(inputTokens * price.input + outputTokens * price.output) : null;
}
