import { setTimeout } from "node:timers/promises";
import pRetry from "p-retry";
import type { z } from "zod";
import { errorCode, SetupError } from "../common/errors.ts";
import { bodyUpTo } from "../common/response-body.ts";
import { type Bounds, deadlineOf, tooSlow } from "./bounds.ts";

const MAX_RESPONSE_MB = 10;
const READ_RETRIES = 2;
const FIRST_PAUSE_MS = 250;
const PASSING_STATUSES = new Set([429, 500, 502, 503, 504]);

class Unreachable extends SetupError {}

/** Unlike the other failures of a request, it would happen again. */
export class ResponseTooLarge extends SetupError {}

/** Thrown only so that the request is tried again. */
class Busy extends Error {
  readonly response: Response;

  constructor(response: Response) {
    super(`HTTP ${response.status}`);
    this.response = response;
  }
}

/**
 * A `fetch` that ends on time and reads only so much. It repeats reads, and never a write, which may have landed.
 * `isRead` is for a protocol that posts its reads.
 */
export function boundedFetch(service: string, bounds: Bounds, isRead?: () => boolean): typeof fetch {
  const { pause = (ms, signal) => setTimeout(ms, undefined, { signal }) } = bounds;
  return async (url, init = {}) => {
    const signal = deadlineOf(bounds);
    const retries = (init.method ?? "GET") === "GET" || isRead?.() ? READ_RETRIES : 0;

    // Node's fetch sets it too, and the undici that Bolt loads then refuses the request for having it twice.
    const headers = new Headers(init.headers);
    headers.delete("content-length");

    async function attempt(): Promise<Response> {
      const response = await fetch(url, { ...init, headers, signal })
        .then((streaming) => buffered(streaming, service))
        .catch((cause: unknown) => {
          if (cause instanceof SetupError) throw cause;
          const why = errorCode(cause) ?? "no connection";
          throw new Unreachable(`Cannot reach ${service} (${why}). Check its URL and the network.`, { cause });
        });
      if (PASSING_STATUSES.has(response.status)) throw new Busy(response);
      return response;
    }

    try {
      return await pRetry(attempt, {
        retries,
        signal,
        minTimeout: 0,
        async shouldRetry({ error, attemptNumber }) {
          const ms = pauseAfter(error, attemptNumber, bounds);
          if (ms !== undefined) await pause(ms, signal);
          return ms !== undefined;
        },
      });
    } catch (error) {
      if (error instanceof Busy) return error.response;
      throw signal.aborted ? tooSlow(service, bounds) : error;
    }
  };
}

/** What the service asks for, and a jittered backoff. Nothing if another try cannot help, or would come too late. */
function pauseAfter(error: Error, tries: number, { timeoutSeconds }: Bounds): number | undefined {
  if (!(error instanceof Busy || error instanceof Unreachable)) return undefined;
  const asked = error instanceof Busy ? Number(error.response.headers.get("retry-after")) : 0;
  if (asked >= timeoutSeconds) return undefined;
  return (asked > 0 ? asked * 1_000 : 0) + FIRST_PAUSE_MS * 2 ** (tries - 1) * (1 + Math.random());
}

/** Counts bytes once they are decompressed, which Content-Length does not. */
async function buffered(response: Response, service: string): Promise<Response> {
  if (!response.body) return response;
  const body = await bodyUpTo(response, MAX_RESPONSE_MB * 2 ** 20);
  if (body === "too large") throw new ResponseTooLarge(`${service} sent more than ${MAX_RESPONSE_MB} MB at once.`);
  return new Response(body, { status: response.status, headers: response.headers });
}

export interface Service {
  name: string;
  bounds: Bounds;
  headers?: Record<string, string>;
  /** What to mend, given the status of an answer that was of no use. */
  advice(status: number): string;
}

/** Errors are logged, so they never quote the query or the answer, either of which can name a customer. */
export async function getJson<Schema extends z.ZodType>(
  url: URL,
  schema: Schema,
  { name, bounds, headers, advice }: Service,
): Promise<z.infer<Schema>> {
  const response = await boundedFetch(name, bounds)(url, { headers: { accept: "application/json", ...headers } });
  const { status } = response;
  if (status === 429) throw new SetupError(`${name} is limiting requests (HTTP 429). Try again later.`);
  if (status >= 500) throw new SetupError(`${name} is failing (HTTP ${status}). Try again later.`);
  return parsed({ name, advice }, response, schema);
}

/** The body of a successful response, in the shape that is expected of it. */
export async function parsed<Schema extends z.ZodType>(
  { name, advice }: Pick<Service, "name" | "advice">,
  response: Response,
  schema: Schema,
): Promise<z.infer<Schema>> {
  const { ok, status } = response;
  if (!ok) throw new SetupError(`${name} answered HTTP ${status}. ${advice(status)}`);

  const answer = schema.safeParse(await response.json().catch(() => undefined));
  if (!answer.success) throw new SetupError(`${name} answered with something other than its API. ${advice(status)}`);
  return answer.data;
}
