import { setTimeout } from "node:timers/promises";
import { type Logger, SocketModeReceiver } from "@slack/bolt";
import { SetupError } from "../common/errors.ts";
import type { Log } from "../common/log.ts";
import { rateLimitMs, slackErrorCode } from "./errors.ts";

const START_RETRIES = 4;

export interface SocketOptions {
  appToken: string;
  apiUrl: string | undefined;
  backoff: { firstMs: number; longestMs: number };
  /** Events may have been missed while it was down. */
  onReconnect(): void;
  logger: Logger;
  log: Log;
}

export interface Socket {
  receiver: SocketModeReceiver;
  /** Connects, and from then on reconnects until it is stopped. */
  start(): Promise<void>;
  isConnected(): boolean;
  stop(): Promise<void>;
}

/** The library's own reconnecting ends the process when a token is refused, and waits ever longer when Slack is away. */
export function slackSocket({ appToken, apiUrl, backoff, onReconnect, logger, log }: SocketOptions): Socket {
  const receiver = new SocketModeReceiver({
    appToken,
    logger,
    autoReconnectEnabled: false,
    installerOptions: {
      clientOptions: {
        slackApiUrl: apiUrl,
        retryConfig: { retries: 0 },
        rejectRateLimitedCalls: true,
        timeout: 10_000,
      },
    },
  });
  const stopped = new AbortController();
  let isConnected = false;
  let triedAt = -Infinity;

  async function connect(): Promise<void> {
    triedAt = performance.now();
    await receiver.start();
    isConnected = true;
    receiver.client.once("disconnected", () => {
      isConnected = false;
      // It fails only by being stopped.
      reconnect().catch(() => {});
    });
  }

  function waitAfter(error: unknown, failures: number): number {
    return rateLimitMs(error) ?? Math.min(backoff.firstMs * 2 ** failures, backoff.longestMs);
  }

  async function start(failures = 0): Promise<void> {
    try {
      await connect();
    } catch (cause) {
      if (refusalIn(cause) || failures >= START_RETRIES) throw new SetupError(whyNot(cause), { cause });
      await setTimeout(waitAfter(cause, failures));
      await start(failures + 1);
    }
  }

  /** Slack closes each socket after a few hours, so only a failure to open the next is worth a line in the log. */
  async function reconnect(): Promise<void> {
    let lastSaid: string | undefined;
    let waitMs = Math.max(0, triedAt + backoff.firstMs - performance.now());
    for (let failures = 0; !isConnected; failures++) {
      await setTimeout(waitMs, undefined, { signal: stopped.signal });
      await connect().catch((error) => {
        stopped.signal.throwIfAborted();
        const problem = `Backline has lost its connection to Slack, and keeps trying. ${whyNot(error)}`;
        if (problem !== lastSaid) log.error(problem);
        lastSaid = problem;
        waitMs = waitAfter(error, failures);
      });
    }
    if (lastSaid) log.info("Connected to Slack again");
    onReconnect();
  }

  return {
    receiver,
    isConnected: () => isConnected,
    start,
    stop() {
      stopped.abort();
      return receiver.stop();
    },
  };
}

/** Slack's name for what is wrong with the token. Nothing when the trouble is Slack's own, or the network's. */
function refusalIn(error: unknown): string | undefined {
  const code = slackErrorCode(error);
  return /^(internal_error|fatal_error|service_unavailable|request_timeout)$/.test(code ?? "") ? undefined : code;
}

function whyNot(error: unknown): string {
  const code = refusalIn(error);
  if (!code) return "Slack did not open a socket. Check the network, and that it lets WebSockets through.";
  const advice = "Make an app-level token with connections:write on the app's Basic Information page, and start again.";
  return `Slack refused SLACK_APP_TOKEN (${code}). ${advice}`;
}
