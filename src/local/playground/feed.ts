import type { ServerResponse } from "node:http";
import type { Screens } from "./screens.ts";

// One Web API call announces several changes, and a busy bot makes many calls.
const BATCH_MS = 20;

type Watcher = { user: string; response: ServerResponse; lastSent?: string };

/** Sends each open page its person's snapshot, as a server-sent event, whenever that changes. */
export class Feed {
  readonly #watchers = new Set<Watcher>();
  readonly #screens: Screens;
  #batch: NodeJS.Timeout | undefined;

  constructor(screens: Screens) {
    this.#screens = screens;
  }

  watch(user: string, response: ServerResponse): void {
    const watcher = { user, response };
    this.#watchers.add(watcher);
    response.on("close", () => this.#watchers.delete(watcher));
    response.writeHead(200, { "content-type": "text/event-stream" });
    this.#send(watcher);
  }

  refresh(): void {
    this.#batch ??= setTimeout(() => {
      this.#batch = undefined;
      for (const watcher of this.#watchers) this.#send(watcher);
    }, BATCH_MS).unref();
  }

  #send(watcher: Watcher): void {
    const json = JSON.stringify(this.#screens.snapshot(watcher.user));
    if (json !== watcher.lastSent) watcher.response.write(`data: ${json}\n\n`);
    watcher.lastSent = json;
  }
}
