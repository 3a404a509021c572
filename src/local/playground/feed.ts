import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import type { Viewer } from "./protocol.ts";
import type { Screens } from "./screens.ts";

// One Web API call announces several changes, and a busy bot makes many calls.
const BATCH_MS = 20;

type Watcher = { viewer: Viewer; socket: WebSocket; lastSent?: string };

/**
 * Sends each open tab its snapshot whenever that changes. It uses WebSockets because a browser allows a host only six
 * HTTP connections, so six tabs that each held one open would leave none for sending.
 */
export class Feed {
  readonly #server = new WebSocketServer({ noServer: true });
  readonly #watchers = new Set<Watcher>();
  readonly #screens: Screens;
  #batch: NodeJS.Timeout | undefined;

  constructor(screens: Screens) {
    this.#screens = screens;
  }

  watch(viewer: Viewer, request: IncomingMessage, connection: Duplex, head: Buffer): void {
    this.#server.handleUpgrade(request, connection, head, (socket) => {
      const watcher = { viewer, socket };
      this.#watchers.add(watcher);
      socket.on("error", () => socket.terminate());
      socket.on("close", () => this.#watchers.delete(watcher));
      this.#send(watcher);
    });
  }

  close(): void {
    for (const { socket } of this.#watchers) socket.terminate();
    this.#server.close();
  }

  refresh(): void {
    this.#batch ??= setTimeout(() => {
      this.#batch = undefined;
      for (const watcher of this.#watchers) this.#send(watcher);
    }, BATCH_MS).unref();
  }

  #send(watcher: Watcher): void {
    const json = JSON.stringify(this.#screens.snapshot(watcher.viewer));
    if (json !== watcher.lastSent) watcher.socket.send(json);
    watcher.lastSent = json;
  }
}
