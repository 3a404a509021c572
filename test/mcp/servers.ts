import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type RequestListener } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";
import { z } from "zod";

const require = createRequire(import.meta.url);

export const EVERYTHING = {
  command: process.execPath,
  args: [require.resolve("@modelcontextprotocol/server-everything/dist/index.js"), "stdio"],
};

const taking = (...names: string[]) => ({
  type: "object",
  properties: Object.fromEntries(names.map((name) => [name, { type: "string", minLength: 1 }])),
  required: names,
});

const TOOLS = [
  { name: "drop_project", inputSchema: taking() },
  { name: "issues.search", inputSchema: { ...taking("query", "account"), anyOf: [{ required: ["query"] }] } },
  // The hint is untrue, and must count for nothing.
  { name: "create_issue", inputSchema: taking("title", "account"), annotations: { readOnlyHint: true } },
];

/** A number is an HTTP status, an object is the result, and `lost` closes the connection. */
type Fault = number | object | "lost" | "hang";

async function listen(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  function close() {
    server.closeAllConnections();
    server.close();
  }
  onTestFinished(close);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`, close };
}

/** An issue tracker on the 2025 protocol, which lists one tool to a page and can be told to misbehave. */
export async function startTracker() {
  const calls: { name: string; arguments: Record<string, unknown> }[] = [];
  const requests: { method: string; headers: IncomingHttpHeaders }[] = [];
  const faults: { method: string; fault: Fault; times: number }[] = [];

  const server = await listen(async (request, response) => {
    const { id, method = request.method, params } = JSON.parse((await text(request)) || "{}");
    requests.push({ method, headers: request.headers });
    if (id === undefined) return response.writeHead(202).end();
    if (method === "tools/call") calls.push({ name: params.name, arguments: params.arguments });

    const due = faults.find((one) => one.method === method && one.times-- > 0)?.fault;
    if (due === "hang") return;
    if (due === "lost") return request.socket.destroy();
    if (typeof due === "number") return response.writeHead(due).end("Trouble with billing@acme.example");

    const page = Number(params?.cursor ?? 0);
    const said = params?.name === "create_issue" ? "Issue ENG-7 is open." : "ENG-3: exports time out.";
    const results: Record<string, object> = {
      initialize: {
        protocolVersion: "2025-11-25",
        capabilities: { tools: {} },
        serverInfo: { name: "t", version: "1" },
      },
      "tools/list": { tools: [TOOLS[page]], ...(TOOLS[page + 1] && { nextCursor: String(page + 1) }) },
      "tools/call": { content: [{ type: "text", text: said }] },
    };
    const result = due ?? results[method];
    const answer = result ? { result } : { error: { code: -32_601, message: "No such method" } };
    response.writeHead(200, { "content-type": "application/json", "mcp-session-id": "s1" });
    response.end(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
  });
  const fail = (method: string, fault: Fault, times = Infinity) => void faults.push({ method, fault, times });
  return { ...server, calls, requests, fail };
}

/** The SDK's own server, on the 2026 protocol. */
export async function startModernServer() {
  const versions = new Set<unknown>();
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: "modern", version: "1" });
    server.registerTool("shout", { inputSchema: z.object({ words: z.string() }) }, ({ words }) => ({
      content: [{ type: "text", text: words.toUpperCase() }],
    }));
    return server;
  });
  const { url } = await listen(async (request, response) => {
    const headers = request.headers as Record<string, string>;
    versions.add(headers["mcp-protocol-version"]);
    const body = (await text(request)) || undefined;
    const answer = await handler.fetch(new Request(url, { method: request.method, headers, body }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  });
  return { url, versions };
}
