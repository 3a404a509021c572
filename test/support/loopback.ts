import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo, Server, Socket } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface Call {
  method: string;
  path: string;
  /** The query and the form together. */
  params: URLSearchParams;
  headers: IncomingHttpHeaders;
}

/** A string body is sent as it is, and anything else as JSON. */
export interface Reply {
  status?: number;
  headers?: Record<string, string>;
  body: unknown;
}

/** `dropped` never arrives. `lost` is carried out, and then its connection closes. */
type Fault = Reply | "hang" | "dropped" | "lost";

/** A server for one test, which can be told to misbehave. */
export async function startLoopback(answer: (call: Call) => Reply) {
  const calls: Call[] = [];
  const faults: { route: string; fault: Fault; times: number }[] = [];

  const server = createServer(async (request, response) => {
    const url = new URL(request.url ?? "", "http://127.0.0.1");
    const params = new URLSearchParams([...url.searchParams, ...new URLSearchParams(await text(request))]);
    const call = { method: request.method ?? "", path: url.pathname, params, headers: request.headers };
    calls.push(call);

    const due = faults.find(({ route, times }) => times > 0 && `${call.method} ${call.path}`.startsWith(route));
    if (due) due.times--;
    if (due?.fault === "hang") return;
    if (due?.fault === "lost") answer(call);
    if (typeof due?.fault === "string") return request.socket.destroy();

    const { status = 200, headers, body } = due?.fault ?? answer(call);
    response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls,
    callsTo: (route: string) => calls.filter(({ method, path }) => `${method} ${path}`.startsWith(route)),
    /** `route` is how a request line starts, such as "POST /v1/refunds". */
    fail: (route: string, fault: Fault, times = Infinity) => void faults.push({ route, fault, times }),
  };
}

/** Has any kind of server listen for the rest of the test, and gives its port. */
export async function portOf(server: Server) {
  const sockets: Socket[] = [];
  server.on("connection", (socket) => sockets.push(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return (server.address() as AddressInfo).port;
}
