import { createHmac } from "node:crypto";
import { parseJson } from "./api/arguments.ts";
import { LIMITS } from "./block-kit/limits.ts";
import type { Delivery, Transport } from "./transport.ts";

export function signedHttp(requestUrl: string, signingSecret: string, closed: AbortSignal): Transport {
  return async (delivery) => {
    const attempt = new AbortController();
    const giveUp = (): void => attempt.abort();
    const deadline = setTimeout(giveUp, LIMITS.ackMs);
    closed.addEventListener("abort", giveUp);

    try {
      const response = await fetch(requestUrl, { ...signedRequest(delivery, signingSecret), signal: attempt.signal });
      const body = await response.text();
      return response.ok ? { acked: true, response: parseJson(body) } : { acked: false, reason: "http_error" };
    } catch {
      return { acked: false, reason: attempt.signal.aborted ? "http_timeout" : "connection_failed" };
    } finally {
      clearTimeout(deadline);
      closed.removeEventListener("abort", giveUp);
    }
  };
}

function bodyOf({ kind, payload }: Delivery): string {
  if (kind === "events_api") return JSON.stringify(payload);
  const fields = kind === "interactive" ? { payload: JSON.stringify(payload) } : payload;
  return new URLSearchParams(
    Object.entries(fields).map(([name, value]): [string, string] => [name, String(value)]),
  ).toString();
}

function signedRequest(delivery: Delivery, signingSecret: string): RequestInit {
  const { kind, retry } = delivery;
  const body = bodyOf(delivery);
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac("sha256", signingSecret).update(`v0:${timestamp}:${body}`).digest("hex");

  const headers = {
    "content-type": kind === "events_api" ? "application/json" : "application/x-www-form-urlencoded",
    "x-slack-request-timestamp": timestamp,
    "x-slack-signature": `v0=${signature}`,
    ...(retry && { "x-slack-retry-num": String(retry.attempt), "x-slack-retry-reason": retry.reason }),
  };
  return { method: "POST", headers, body, redirect: "manual" };
}
