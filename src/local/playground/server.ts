import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import { errorCode, SetupError } from "../../common/errors.ts";
import type { LocalSlack } from "../slack/local-slack.ts";
import { stopListening } from "../slack/server.ts";
import { type Asset, loadAssets } from "./assets.ts";
import { Feed } from "./feed.ts";
import { assertOwnPage, fileBody, jsonBody, parseOrReject, Rejection, SECURITY_HEADERS } from "./guard.ts";
import type { Inspect } from "./inspection.ts";
import { ActionRequest, Place, UploadRequest, Viewer } from "./protocol.ts";
import { type Examples, Screens } from "./screens.ts";
import { Uploads } from "./uploads.ts";

export type PlaygroundOptions = Examples & {
  slack: LocalSlack;
  inspect: Inspect;
  /** 0 for any free port. */
  port: number;
};
export type Playground = { url: string; close(): Promise<void> };

type Parts = { assets: Map<string, Asset>; screens: Screens; feed: Feed; uploads: Uploads; inspect: Inspect };

/** A page on loopback for using the local Slack as a person would. */
export async function startPlayground({ slack, inspect, port, ...examples }: PlaygroundOptions): Promise<Playground> {
  const uploads = new Uploads(slack);
  const screens = new Screens(slack, examples, uploads);
  const feed = new Feed(screens);
  const parts = { assets: await loadAssets(), screens, feed, uploads, inspect };

  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(SECURITY_HEADERS)) response.setHeader(name, value);
    answer(parts, request, response).catch((error: unknown) => {
      sendJson(response, statusOf(error), { problem: messageOf(error) });
    });
  });
  server.on("upgrade", (request, connection, head) => upgrade(feed, request, connection, head));
  await once(server.listen(port, "127.0.0.1"), "listening").catch((cause: unknown) => {
    if (errorCode(cause) !== "EADDRINUSE") throw cause;
    throw new SetupError(`Port ${port} is in use. Choose another for the playground.`, { cause });
  });
  const unsubscribe = slack.onChange(() => feed.refresh());

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    async close() {
      unsubscribe();
      feed.close();
      await stopListening(server);
    },
  };
}

async function answer(parts: Parts, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { pathname, query } = ownPageRequest(request);

  switch (`${request.method} ${pathname}`) {
    case "GET /api/inspection": {
      const { channel, ts } = parseOrReject(Place, query);
      return sendJson(response, 200, await parts.inspect(channel, ts));
    }
    case "POST /api/files":
      return sendJson(response, 200, parts.uploads.add(parseOrReject(UploadRequest, query), await fileBody(request)));
    case "POST /api/actions": {
      const { action, ...viewer } = parseOrReject(ActionRequest, await jsonBody(request));
      const outcome = await parts.screens.perform(viewer, action).catch((error: unknown) => {
        throw new Rejection(409, messageOf(error));
      });
      parts.feed.refresh();
      return sendJson(response, 200, outcome);
    }
    default: {
      const asset = request.method === "GET" && parts.assets.get(pathname);
      if (!asset) throw new Rejection(404, "There is no such page.");
      response.writeHead(200, { "content-type": asset.type }).end(asset.content);
    }
  }
}

function upgrade(feed: Feed, request: IncomingMessage, connection: Duplex, head: Buffer): void {
  try {
    const { pathname, query } = ownPageRequest(request);
    if (pathname !== "/api/snapshots") throw new Rejection(404, "There is no such page.");
    feed.watch(parseOrReject(Viewer, query), request, connection, head);
  } catch (error) {
    const status = statusOf(error);
    connection.on("error", () => connection.destroy());
    connection.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () =>
      connection.destroy(),
    );
  }
}

function ownPageRequest(request: IncomingMessage): { pathname: string; query: Record<string, string> } {
  assertOwnPage(request);
  const { pathname, searchParams } = new URL(request.url ?? "/", "http://127.0.0.1");
  return { pathname, query: Object.fromEntries(searchParams) };
}

function statusOf(error: unknown): number {
  return error instanceof Rejection ? error.status : 500;
}

function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "content-type": "application/json; charset=utf-8" }).end(JSON.stringify(body));
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
