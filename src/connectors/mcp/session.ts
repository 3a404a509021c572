import { Client, SdkHttpError, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { DEFAULT_INHERITED_ENV_VARS, StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import pTimeout from "p-timeout";
import { errorCode, SetupError } from "../../common/errors.ts";
import { type Bounds, deadlineOf, tooSlow } from "../bounds.ts";
import { boundedFetch } from "../http.ts";

export type Endpoint =
  | { url: string; headers: Record<string, string> }
  | { command: string; args: string[]; cwd: string; env: Record<string, string> };

export interface Dialling {
  /** How errors name the server. */
  label: string;
  endpoint: Endpoint;
  bounds: Bounds;
  /** Whether a request that fails now may be sent again. */
  mayRepeat(): boolean;
}

export type Work<Result> = (client: Client, options: { signal: AbortSignal; timeout: number }) => Promise<Result>;

/** A session for each piece of work: none goes stale, and no state passes from one customer's ticket to another's. */
export async function inSession<Result>(dialling: Dialling, work: Work<Result>): Promise<Result> {
  const { label, endpoint, bounds } = dialling;
  const options = { signal: deadlineOf(bounds), timeout: bounds.timeoutSeconds * 1_000 };
  const transport = transportFor(dialling);
  const client = new Client(
    { name: "backline", version: "1" },
    // Over stdio, asking which protocol a server speaks would start it twice.
    { versionNegotiation: { mode: "url" in endpoint ? "auto" : "legacy" }, inputRequired: { autoFulfill: false } },
  );

  const working = client.connect(transport, options).then(() => {
    options.signal.throwIfAborted();
    return work(client, options);
  });
  // Not awaited, as a busy child takes seconds to stop.
  working.finally(() => hangUp(transport)).catch(() => {});
  try {
    return await pTimeout(working, { milliseconds: Number.POSITIVE_INFINITY, signal: options.signal });
  } catch (error) {
    throw options.signal.aborted ? tooSlow(label, bounds) : explained(error, dialling);
  }
}

function transportFor({ label, endpoint, bounds, mayRepeat }: Dialling): Transport {
  if ("command" in endpoint) {
    // The library would add some of our own variables. Node leaves out those that are undefined.
    const blanked = Object.fromEntries(DEFAULT_INHERITED_ENV_VARS.map((name) => [name, undefined]));
    const env = { ...blanked, ...endpoint.env } as Record<string, string>;
    // What a server prints can hold a ticket's text or its own secrets.
    return new StdioClientTransport({ ...endpoint, env, stderr: "ignore" });
  }

  const send = boundedFetch(label, bounds, mayRepeat);
  return new StreamableHTTPClientTransport(new URL(endpoint.url), {
    requestInit: { headers: endpoint.headers },
    async fetch(url, init) {
      // The stream of a server's own announcements never ends, and Backline has no use for it.
      const listens = init?.method === "GET" && !new Headers(init.headers).has("last-event-id");
      return listens ? new Response(null, { status: 405 }) : send(url, init);
    },
  });
}

async function hangUp(transport: Transport): Promise<void> {
  if (transport instanceof StreamableHTTPClientTransport) await transport.terminateSession().catch(() => {});
  await transport.close();
}

function causesOf(error: unknown): Error[] {
  return error instanceof Error ? [error, ...causesOf(error.cause)] : [];
}

/** The server turned the request away before any tool could run. */
export function wasTurnedAway(error: unknown): boolean {
  return causesOf(error).some((cause) => {
    if (cause instanceof SdkHttpError) return cause.status >= 400 && cause.status < 500 && cause.status !== 408;
    // JSON-RPC's "method not found" and "invalid params".
    return "code" in cause && (cause.code === -32_601 || cause.code === -32_602);
  });
}

/** Errors are logged, so they never quote the server, whose words can name a customer. */
function explained(cause: unknown, { label, endpoint }: Dialling): SetupError {
  const causes = causesOf(cause);
  const ours = causes.find((error) => error instanceof SetupError);
  if (ours) return ours;

  const status = causes.find((error) => error instanceof SdkHttpError)?.status;
  const fail = (words: string): SetupError => new SetupError(`${label} ${words}`, { cause });
  if (status === 401 || status === 403) return fail(`answered HTTP ${status}. Check its token and what that may do.`);
  if (status === 429) return fail("is limiting requests (HTTP 429). Try again later.");
  if (status) return fail(`answered HTTP ${status}. ${status >= 500 ? "Try again later." : "Check its URL."}`);
  if (wasTurnedAway(cause)) return fail("did not accept the request or its arguments.");
  if ("url" in endpoint) return fail("answered with an error, or with something other than MCP. Check its URL.");
  if (errorCode(cause) === "ENOENT")
    return fail("has a command that was not found. Give its full path, or list PATH in its env.");
  return fail("stopped or answered with an error. Run its command by hand, with only the variables in its env.");
}
