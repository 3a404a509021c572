import { setTimeout } from "node:timers/promises";
import pTimeout from "p-timeout";
import { z } from "zod";
import { RetryLater, SetupError } from "../../common/errors.ts";
import type { Bounds } from "../bounds.ts";
import { boundedFetch, parsed, ResponseTooLarge } from "../http.ts";

/** Long enough for a write whose connection broke to land before anyone looks for it. */
const AFTER_FAULT_MS = 5_000;
const RATE_LIMIT_MS = { least: 1_000, unstated: 10_000, most: 600_000 };
const RATE_LIMITS_WAITED_OUT = 5;
const MAX_PAGES = 500;

export const Id = z.union([z.string(), z.int()]).transform(String);

class RateLimited extends RetryLater {}

export interface Request {
  method?: "POST" | "PUT";
  path: string;
  query?: Record<string, string>;
  body?: object;
  /** It changes nothing, though it is no GET, and so may be repeated. */
  isRead?: boolean;
  signal?: AbortSignal | undefined;
}

export interface Endpoint {
  name: string;
  origin: string;
  bounds: Bounds;
}

/** Follows no redirect, so a credential reaches only `origin`. Errors are logged, so they quote no query or answer. */
export async function send(
  { name, origin, bounds }: Endpoint,
  { method, path, query, body, isRead = false, signal }: Request,
  headers: Record<string, string> = {},
): Promise<Response> {
  signal?.throwIfAborted();
  const url = Object.assign(new URL(origin), { pathname: path, search: new URLSearchParams(query).toString() });
  const sending = boundedFetch(
    name,
    bounds,
    () => isRead,
  )(url, {
    method,
    redirect: "manual",
    headers: { accept: "application/json", ...(body && { "content-type": "application/json" }), ...headers },
    body: body && JSON.stringify(body),
  });
  const response = await pTimeout(sending, { milliseconds: Infinity, signal }).catch((cause: unknown) => {
    signal?.throwIfAborted();
    if (cause instanceof ResponseTooLarge || !(cause instanceof SetupError)) throw cause;
    throw new RetryLater(cause.message, { retryAfterMs: AFTER_FAULT_MS, cause });
  });

  const { status } = response;
  if (status === 429) {
    const retryAfterMs = waitAskedFor(response.headers);
    throw new RateLimited(`${name} is limiting requests (HTTP 429). Try again later.`, { retryAfterMs });
  }
  if (status >= 500 || status === 408)
    throw new RetryLater(`${name} is failing (HTTP ${status}). Try again later.`, { retryAfterMs: AFTER_FAULT_MS });
  return response;
}

/** Zendesk gives seconds to wait, and Intercom the time at which its window ends. */
function waitAskedFor(headers: Headers): number {
  const [seconds, until] = [Number(headers.get("retry-after")), Number(headers.get("x-ratelimit-reset"))];
  const asked = seconds > 0 ? seconds * 1_000 : until > 0 ? until * 1_000 - Date.now() : RATE_LIMIT_MS.unstated;
  return Math.min(Math.max(asked, RATE_LIMIT_MS.least), RATE_LIMIT_MS.most);
}

/** A helpdesk's API, with its credentials. */
export interface Api extends Endpoint {
  request(request: Request): Promise<Response>;
  /** What to mend, given the status of an answer that was of no use. */
  advice(status: number): string;
}

export async function get<Schema extends z.ZodType>(
  api: Api,
  request: Request,
  schema: Schema,
): Promise<z.infer<Schema>> {
  return parsed(api, await api.request(request), schema);
}

/** Undefined when there is no such record. */
export async function find<Schema extends z.ZodType>(
  api: Api,
  request: Request,
  schema: Schema,
): Promise<z.infer<Schema> | undefined> {
  const response = await api.request(request);
  return response.status === 404 ? undefined : parsed(api, response, schema);
}

/** `read` gets the `next` of the page before, and nothing for the first. */
export async function allPages<Item, Next>(
  { name }: Pick<Api, "name">,
  read: (next: Next | undefined) => Promise<{ items: Item[]; next: Next | undefined }>,
): Promise<Item[]> {
  const all: Item[] = [];
  let next: Next | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const page = await read(next);
    all.push(...page.items);
    if (page.next === undefined) return all;
    next = page.next;
  }
  throw new SetupError(`${name} listed more than ${MAX_PAGES} pages, which is the most that Backline reads at once.`);
}

/** For long reads that no job would retry, and that would meet the same limit if they started again. */
export async function waitingOutRateLimits<Result>(
  { pause = (ms, signal) => setTimeout(ms, undefined, { signal }) }: Bounds,
  read: () => Promise<Result>,
  signal: AbortSignal = new AbortController().signal,
): Promise<Result> {
  for (let waits = 0; ; waits++) {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof RateLimited) || waits === RATE_LIMITS_WAITED_OUT) throw error;
      await pause(error.retryAfterMs ?? 0, signal);
    }
  }
}

/** Callers share one request. A failure is forgotten, so the next caller asks again. */
export function askedOnce<Result>(ask: () => Promise<Result>): () => Promise<Result> {
  let answer: Promise<Result> | undefined;
  return () => {
    answer ??= ask().catch((error: unknown) => {
      answer = undefined;
      throw error;
    });
    return answer;
  };
}
