import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { shadowFor } from "../../src/compare/shadow.ts";
import { loadSettings } from "../../src/desk/settings.ts";
import { argumentsFromForm } from "../../src/local/slack/api/arguments.ts";
import { DEFAULT_CHANNEL } from "../../src/local/slack/ids.ts";
import {
  type Call,
  type LocalSlackOptions,
  type Post,
  startLocalSlack,
  type Upload,
} from "../../src/local/slack/local-slack.ts";
import { microseconds } from "../../src/local/slack/workspace.ts";
import { inSlack, opening } from "../ticket/story.ts";

export type TestSlack = Awaited<ReturnType<typeof startSlack>>;
export type Failure = { error: string } | { status: number; retryAfter?: number } | { dropAfterAccepting: true };
type Method =
  | `chat.${"postMessage" | "update"}`
  | `conversations.${"history" | "replies" | "info"}`
  | "usergroups.users.list"
  | "apps.connections.open";
/** The file host's answer to one download, in place of the file. */
type FileFailure = { status: number; location?: string };

// This folder has no settings file, so it gets the defaults.
const { shadow: SHIPPED_SAMPLE } = await loadSettings(import.meta.dirname);

/** The local Slack for one test. It can be told to misbehave, and leaves no ticket's shadow to chance. */
export async function startSlack(options: Omit<LocalSlackOptions, "proxy"> = {}) {
  const apiFailures = new Map<string, Failure[]>();
  const lastingErrors = new Map<string, string | undefined>();
  const fileFailures = new Map<string, FileFailure[]>();

  function proxy(serve: RequestListener): RequestListener {
    return (request, response) => {
      const path = request.url ?? "";
      const download = fileFailures.get(path)?.shift();
      if (download)
        return response.writeHead(download.status, download.location ? { location: download.location } : {}).end();

      const method = path.replace("/api/", "");
      const error = lastingErrors.get(method);
      const failure = apiFailures.get(method)?.shift() ?? (error ? { error } : undefined);
      if (!failure) return serve(request, response);
      if (!("dropAfterAccepting" in failure)) return refuse(method, failure, request, response);
      response.end = () => response.destroy();
      return serve(request, response);
    };
  }

  async function refuse(
    method: string,
    failure: { error?: string; status?: number; retryAfter?: number },
    request: IncomingMessage,
    response: ServerResponse,
  ) {
    // Slack never sends a 429 without Retry-After, and its client depends on that.
    const { status = 200, error = status === 429 ? "ratelimited" : `http_${status}`, retryAfter = 1 } = failure;
    // Slack itself never sees this call, and tests read its place among the others.
    (slack.calls as Call[]).push({ method, args: argumentsFromForm(await text(request)) ?? {}, ok: false, error });
    response.writeHead(status, {
      "content-type": "application/json",
      ...(status === 429 && { "retry-after": retryAfter }),
    });
    response.end(JSON.stringify({ ok: false, error }));
  }

  const slack = await startLocalSlack({ ...options, proxy });
  onTestFinished(slack.close);

  /** The sample is by a hash of the timestamp, so the post takes the next microsecond that is on the wanted side. */
  function postAt(wantsShadow: boolean, message: Post) {
    const { channel = DEFAULT_CHANNEL } = message;
    const latest = microseconds(slack.messages(channel).at(-1)?.ts ?? "0");
    for (let moment = Math.max(latest + 1, Date.now() * 1_000); ; moment++) {
      const ts = String(moment).replace(/\d{6}$/, ".$&");
      const hasShadow = shadowFor(opening(inSlack({ channel, ts })), SHIPPED_SAMPLE) !== undefined;
      if (hasShadow === wantsShadow) return slack.post({ ts, ...message });
    }
  }

  return {
    ...slack,
    /** Posts one of the four in five messages that get no shadow under the shipped settings. */
    post: (message: Post) => postAt(false, message),
    /** Posts one of the rest. */
    postSampled: (message: Post) => postAt(true, message),
    /** Failures planned for one method are used up in order, one for each call. */
    failNext: (method: Method, failure: Failure) =>
      void apiFailures.set(method, [...(apiFailures.get(method) ?? []), failure]),
    /** Every call gets that error, until the function that this gives is called. */
    failUntilMended(method: Method, error: string) {
      lastingErrors.set(method, error);
      return () => void lastingErrors.delete(method);
    },
    /** `failures` are used up in order, one for each download. */
    upload({ failures = [], ...upload }: Upload & { failures?: FileFailure[] }) {
      const file = slack.upload(upload);
      fileFailures.set(new URL(file.url_private_download).pathname, [...failures]);
      return file;
    },
  };
}
