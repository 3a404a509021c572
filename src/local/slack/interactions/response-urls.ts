import { randomUUID } from "node:crypto";
import { type Arguments, argumentsFromJson } from "../api/arguments.ts";
import { answerPrivately, postMessage, updateMessage } from "../api/chat.ts";
import { LIMITS } from "../block-kit/limits.ts";
import { Refusal } from "../refusal.ts";
import type { Reply } from "../server.ts";
import { deleteMessage, type Timeline } from "../timeline.ts";

/** `ts` is the message that a response may replace. A command or a shortcut has none. */
type Clicked = { channel: string; ts?: string; user: string };

export class ResponseUrls {
  readonly #issued = new Map<string, { clicked: Clicked; usesLeft: number; expiresAt: number }>();
  readonly #timeline: Timeline;
  readonly #host: string;

  constructor(host: string, timeline: Timeline) {
    this.#host = host;
    this.#timeline = timeline;
  }

  issue(clicked: Clicked): string {
    const path = `/actions/${randomUUID()}`;
    const { uses, lifetimeMs } = LIMITS.responseUrl;
    this.#issued.set(path, { clicked, usesLeft: uses, expiresAt: Date.now() + lifetimeMs });
    return `http://${this.#host}${path}`;
  }

  answer(path: string, body: string): Reply {
    const url = this.#issued.get(path);
    if (!url) return refused(404, "invalid_url");
    if (Date.now() >= url.expiresAt) return refused(404, "expired_url");
    if (url.usesLeft === 0) return refused(404, "used_url");
    url.usesLeft--;

    const args = argumentsFromJson(body);
    if (!args) return refused(400, "invalid_payload");
    try {
      this.#respond(url.clicked, args);
      return { status: 200, body: { ok: true } };
    } catch (error) {
      if (error instanceof Refusal) return refused(400, error.code);
      throw error;
    }
  }

  #respond({ channel, ts, user }: Clicked, args: Arguments): void {
    const timeline = this.#timeline;
    if (ts && args.delete_original === true) {
      const original = timeline.workspace.message(channel, ts);
      if (!original) throw new Refusal("message_not_found");
      void deleteMessage(timeline, original);
    } else if (ts && args.replace_original !== false) {
      // As in Slack, a response overwrites the clicked message unless it says not to.
      updateMessage(timeline, { ...args, channel, ts });
    } else if (args.response_type === "in_channel") {
      postMessage(timeline, { ...args, channel });
    } else {
      answerPrivately(timeline.workspace, channel, user, args);
    }
  }
}

function refused(status: number, error: string): Reply {
  return { status, body: { ok: false, error } };
}
