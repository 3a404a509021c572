import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface HelpdeskRequest {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  /** Undefined when it is not JSON. */
  body: unknown;
}

export interface HelpdeskReply {
  status?: number;
  headers?: Record<string, string>;
  /** Bytes are sent as they are, and anything else as JSON. */
  body: object;
}

/** Stands in front of the server, as a proxy would. */
export type HelpdeskProxy = (serve: RequestListener) => RequestListener;

export async function serveOnLoopback(
  answer: (request: HelpdeskRequest) => HelpdeskReply,
  proxy: HelpdeskProxy = (serve) => serve,
): Promise<{ url: string; close(): Promise<void> }> {
  const serve: RequestListener = async (request, response) => {
    const { method = "GET", headers } = request;
    let reply: HelpdeskReply;
    try {
      const body = jsonIn(await text(request));
      const isJson = headers["content-type"]?.startsWith("application/json");
      reply = answer({ method, headers, url: new URL(request.url ?? "/", url), body: isJson ? body : undefined });
    } catch (error) {
      reply = { status: 500, body: { error: String(error) } };
    }
    response.writeHead(reply.status ?? 200, { "content-type": "application/json", ...reply.headers });
    response.end(reply.body instanceof Uint8Array ? reply.body : JSON.stringify(reply.body));
  };

  // The client decides when an idle connection ends: closing one just as it is reused would fail a call at random.
  const server = createServer({ keepAliveTimeout: 0 }, proxy(serve)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

function jsonIn(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}
