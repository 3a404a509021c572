import type { IncomingMessage } from "node:http";
import type { z } from "zod";
import { parseJson } from "../slack/api/arguments.ts";
import { MESSAGE_LIMITS } from "./protocol.ts";

const MAX_JSON_BYTES = 256_000;

export const SECURITY_HEADERS: Record<string, string> = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};

export class Rejection extends Error {
  override readonly name = "Rejection";
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Any site can make a browser call loopback. Origin gives that away, and Host gives away a rebound DNS name. */
export function assertOwnPage({ headers, socket }: IncomingMessage): void {
  const own = ["127.0.0.1", "localhost"]
    .map((name) => new URL(`http://${name}:${socket.localPort}`))
    .find(({ host }) => host === headers.host);
  if (!own || (headers.origin !== undefined && headers.origin !== own.origin)) {
    throw new Rejection(403, "The playground answers only its own page.");
  }
}

export async function jsonBody(request: IncomingMessage): Promise<unknown> {
  const body = await bodyOf(request, "application/json", MAX_JSON_BYTES);
  if (!body) throw new Rejection(413, "That is too long to send. Shorten it and try again.");
  return parseJson(body.toString());
}

export async function fileBody(request: IncomingMessage): Promise<Buffer> {
  const body = await bodyOf(request, "application/octet-stream", MESSAGE_LIMITS.fileBytes);
  if (!body) throw new Rejection(413, `A file can be up to ${MESSAGE_LIMITS.fileBytes / 1e6} MB.`);
  return body;
}

/**
 * Undefined when it is over the limit. A browser sends either type to another site only after a preflight, which is
 * never granted here.
 */
async function bodyOf(
  request: IncomingMessage,
  type: "application/json" | "application/octet-stream",
  maxBytes: number,
): Promise<Buffer | undefined> {
  if (request.headers["content-type"]?.split(";")[0] !== type) throw new Rejection(415, `Send ${type}.`);

  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes <= maxBytes) chunks.push(chunk);
  }
  return bytes <= maxBytes ? Buffer.concat(chunks) : undefined;
}

export function parseOrReject<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new Rejection(400, parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; "));
}
