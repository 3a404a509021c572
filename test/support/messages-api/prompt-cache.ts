import type { Model } from "./models.ts";
import { digest, substance, tokensIn } from "./prompt.ts";
import { reject } from "./rejection.ts";
import { type Block, messageBlocks, type Request, type Tool, withNested } from "./request.ts";

const MAX_BREAKPOINTS = 4;
const LOOKBACK_BLOCKS = 20;
const LIFETIME_MS = { "5m": 300_000, "1h": 3_600_000 };

type Ttl = keyof typeof LIFETIME_MS;
/** The prompt from its start to the end of one block. It is a breakpoint if it has a `ttl`. */
type Prefix = { key: string; tokens: number; ttl: Ttl | undefined };

export type CacheUse = {
  uncached: number;
  read: number;
  written: Record<Ttl, number>;
  /** Call when the response begins. Until then, parallel requests all pay for the write. */
  commit(): void;
};

export type PromptCache = { lookUp(request: Request, model: Model): CacheUse };

export function checkBreakpoints(request: Request): void {
  const ttls = [...request.tools, ...request.system, ...messageBlocks(request), request].flatMap(ttlsOn);
  if (ttls.length > MAX_BREAKPOINTS) {
    reject(`A maximum of ${MAX_BREAKPOINTS} blocks with cache_control may be provided. Found ${ttls.length}.`);
  }
  if (ttls.includes("5m") && ttls.lastIndexOf("1h") > ttls.indexOf("5m")) {
    reject("A cache_control with ttl 1h must not come after one with ttl 5m");
  }
}

export function createPromptCache(): PromptCache {
  const entries = new Map<string, { ttl: Ttl; usedAt: number }>();

  function isLive({ key }: Prefix): boolean {
    const entry = entries.get(key);
    return entry !== undefined && Date.now() - entry.usedAt < LIFETIME_MS[entry.ttl];
  }

  function lookUp(request: Request, model: Model): CacheUse {
    const prefixes = prefixesOf(request);
    const inReach = (index: number): boolean => prefixes.slice(index, index + LOOKBACK_BLOCKS).some(({ ttl }) => ttl);
    const hits = prefixes.filter((prefix, index) => isLive(prefix) && inReach(index));
    const read = hits.at(-1)?.tokens ?? 0;

    const written = { "5m": 0, "1h": 0 };
    const touched = hits.map(({ key }) => ({ key, ttl: entries.get(key)?.ttl ?? "5m" }));
    let cached = read;
    for (const { key, tokens, ttl } of prefixes) {
      if (!ttl || tokens < model.minCachedTokens || tokens <= cached) continue;
      written[ttl] += tokens - cached;
      cached = tokens;
      touched.push({ key, ttl });
    }

    function commit(): void {
      for (const { key, ttl } of touched) entries.set(key, { ttl, usedAt: Date.now() });
    }
    return { uncached: (prefixes.at(-1)?.tokens ?? 0) - cached, read, written, commit };
  }

  return { lookUp };
}

function prefixesOf(request: Request): Prefix[] {
  const prefixes: Prefix[] = [];
  let key = digest(request.model);
  let tokens = 0;

  function append(place: string, part: Block | Tool, ttls: readonly Ttl[]): void {
    key = digest(key, place, substance(part));
    tokens += tokensIn(substance(part));
    prefixes.push({ key, tokens, ttl: ttls.at(-1) });
  }

  for (const tool of request.tools) append("tools", tool, ttlsOn(tool));
  for (const block of request.system) append("system", block, ttlsOn(block));

  // Changing any of these invalidates the messages, but not the tools or the system prompt.
  const hasImages = messageBlocks(request).some(({ type }) => type === "image");
  key = digest(key, request.tool_choice, request.thinking, request.output_config, hasImages);
  if (request.output_config.format) tokens += tokensIn(request.output_config.format);
  for (const { role, content } of request.messages) {
    for (const block of content) append(role, block, withNested(block).flatMap(ttlsOn));
  }

  const whole = prefixes.at(-1);
  if (whole) whole.ttl ??= request.cache_control?.ttl;
  return prefixes;
}

function ttlsOn(part: Block | Tool | Request): Ttl[] {
  return "cache_control" in part && part.cache_control ? [part.cache_control.ttl] : [];
}
