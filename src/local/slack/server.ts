import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export type Request = { url: URL; headers: IncomingHttpHeaders; body: string };
export type Reply = { status: number; body: object; headers?: Record<string, string> };

export async function listenOnLoopback(): Promise<{ server: Server; host: string }> {
  // The client decides when an idle connection ends: closing one just as it is reused would fail a call at random.
  const server = createServer({ keepAliveTimeout: 0 }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { server, host: `127.0.0.1:${(server.address() as AddressInfo).port}` };
}

export function serveJson(answer: (request: Request) => Reply): RequestListener {
  return async (request, response) => {
    let reply: Reply;
    try {
      const url = new URL(request.url ?? "/", "http://127.0.0.1");
      reply = answer({ url, headers: request.headers, body: await text(request) });
    } catch (error) {
      reply = { status: 500, body: { ok: false, error: "fatal_error", detail: String(error) } };
    }

    response.writeHead(reply.status, { "content-type": "application/json; charset=utf-8", ...reply.headers });
    response.end(JSON.stringify(reply.body));
  };
}

export async function stopListening(server: Server): Promise<void> {
  const stopped = new Promise((resolve) => server.close(resolve));
  server.closeAllConnections();
  await stopped;
}
