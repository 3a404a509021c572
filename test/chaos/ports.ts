import type { IncomingHttpHeaders } from "node:http";
import { connect, createServer } from "node:net";
import { portOf } from "../support/loopback.ts";

/** Gives each process a port of its own that leads to one loopback server, so that a request shows who sent it. */
export async function portsTo(url: string, processes: number) {
  async function forward() {
    const server = createServer((socket) => {
      const onward = connect(Number(new URL(url).port), "127.0.0.1");
      socket.on("close", () => onward.destroy());
      onward.on("error", () => socket.destroy());
      socket.pipe(onward).pipe(socket);
    });
    return `127.0.0.1:${await portOf(server)}`;
  }
  const hosts = await Promise.all(Array.from({ length: processes }, forward));
  return {
    urlFor: (slot: number) => `http://${hosts[slot]}`,
    senderOf: ({ host = "" }: IncomingHttpHeaders) => hosts.indexOf(host),
  };
}
