import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { z } from "zod";
import { parseJson } from "./api/arguments.ts";
import { LIMITS } from "./block-kit/limits.ts";
import type { Changes } from "./changes.ts";
import { BOT } from "./ids.ts";
import type { Delivery, Receipt } from "./transport.ts";

// The client reconnects after 30 s without a ping.
const PING_INTERVAL_MS = 10_000;
const UNACKED: Receipt = { acked: false, reason: "timeout" };
const Ack = z.object({ envelope_id: z.string(), payload: z.unknown().optional() });

export class SocketMode {
  readonly #server = new WebSocketServer({ noServer: true });
  readonly #unusedPaths = new Set<string>();
  readonly #awaitingAck = new Map<string, { socket: WebSocket; settle: (receipt: Receipt) => void }>();
  readonly #changes: Changes;
  readonly #host: string;
  #sent = 0;

  constructor(host: string, changes: Changes) {
    this.#host = host;
    this.#changes = changes;
  }

  get connected(): boolean {
    return this.#openSockets().length > 0;
  }

  /** Good for one connection. */
  newUrl(): string {
    const path = `/link/?ticket=${randomUUID()}`;
    this.#unusedPaths.add(path);
    return `ws://${this.#host}${path}`;
  }

  upgrade(request: IncomingMessage, connection: Duplex, head: Buffer): void {
    if (this.#unusedPaths.delete(request.url ?? "")) {
      this.#server.handleUpgrade(request, connection, head, (socket) => this.#welcome(socket));
    } else {
      connection.on("error", () => connection.destroy());
      connection.end("HTTP/1.1 401 Unauthorized\r\nConnection: close\r\n\r\n", () => connection.destroy());
    }
  }

  /** Connections take turns, since Slack may send a payload to any of them. */
  async send({ kind, payload, retry }: Delivery): Promise<Receipt> {
    const sockets = this.#openSockets();
    const socket = sockets[this.#sent++ % sockets.length];
    if (!socket) return UNACKED;

    const envelope_id = randomUUID();
    const retryFields = kind === "events_api" && {
      retry_attempt: retry?.attempt ?? 0,
      retry_reason: retry?.reason ?? "",
    };
    const envelope = { envelope_id, type: kind, payload, accepts_response_payload: kind !== "events_api" };

    return new Promise((resolve) => {
      const settle = (receipt: Receipt): void => {
        clearTimeout(deadline);
        this.#awaitingAck.delete(envelope_id);
        resolve(receipt);
      };
      const deadline = setTimeout(settle, LIMITS.ackMs, UNACKED);
      this.#awaitingAck.set(envelope_id, { socket, settle });
      socket.send(JSON.stringify({ ...envelope, ...retryFields }));
    });
  }

  /** As Slack does every few hours. */
  askToReconnect(): void {
    for (const socket of this.#openSockets())
      socket.send(JSON.stringify({ type: "disconnect", reason: "refresh_requested" }));
  }

  drop(): void {
    for (const socket of this.#server.clients) socket.terminate();
  }

  close(): void {
    this.drop();
    this.#server.close();
  }

  #openSockets(): WebSocket[] {
    return [...this.#server.clients].filter((socket) => socket.readyState === socket.OPEN);
  }

  #welcome(socket: WebSocket): void {
    const pings = setInterval(() => socket.ping(), PING_INTERVAL_MS);
    socket.on("error", () => socket.terminate());
    socket.on("message", (data) => {
      const ack = Ack.safeParse(parseJson(String(data))).data;
      if (ack) this.#awaitingAck.get(ack.envelope_id)?.settle({ acked: true, response: ack.payload });
    });
    socket.on("close", () => {
      clearInterval(pings);
      for (const waiting of this.#awaitingAck.values()) if (waiting.socket === socket) waiting.settle(UNACKED);
      this.#changes.announce();
    });

    const num_connections = this.#server.clients.size;
    socket.send(JSON.stringify({ type: "hello", num_connections, connection_info: { app_id: BOT.appId } }));
    this.#changes.announce();
  }
}
