import { setTimeout as delay } from "node:timers/promises";
import { LIMITS } from "./block-kit/limits.ts";
import { BOT, newId, TEAM } from "./ids.ts";
import type { Delivery, Receipt, Transport } from "./transport.ts";
import type { SlackEvent } from "./types.ts";
import type { Workspace } from "./workspace.ts";

type CourierOptions = {
  workspace: Workspace;
  transport: Transport;
  retryDelaysMs: readonly number[];
  closed: AbortSignal;
};

/** Carries events and interactions to the app. */
export class Courier {
  transport: Transport;
  readonly #options: CourierOptions;

  constructor(options: CourierOptions) {
    this.transport = options.transport;
    this.#options = options;
  }

  /** An app hears nothing from a channel it has not joined. */
  async publish(event: SlackEvent & { channel: string }): Promise<void> {
    if (this.#options.workspace.channel(event.channel)?.member) await this.deliverWithRetries(event);
  }

  /** Resolves after the ack or the last retry. */
  async deliverWithRetries(event: SlackEvent): Promise<void> {
    const { retryDelaysMs, closed } = this.#options;
    const payload = this.#envelope(event);
    let receipt = await this.#send({ kind: "events_api", payload });
    for (let attempt = 1; attempt <= LIMITS.eventRetries && !receipt.acked; attempt++) {
      // Closing cuts the wait short, which is the only way it can reject.
      await delay(retryDelaysMs[attempt - 1] ?? retryDelaysMs.at(-1), undefined, { signal: closed }).catch(() => {});
      receipt = await this.#send({ kind: "events_api", payload, retry: { attempt, reason: receipt.reason } });
    }
  }

  deliverOnce(event: SlackEvent, overrides: Record<string, unknown> = {}): Promise<Receipt> {
    return this.#send({ kind: "events_api", payload: { ...this.#envelope(event), ...overrides } });
  }

  /** Slack never redelivers a click or a submission. */
  interact(payload: Record<string, unknown>): Promise<Receipt> {
    const installation = { api_app_id: BOT.appId, team: TEAM, enterprise: null, is_enterprise_install: false };
    return this.#send({ kind: "interactive", payload: { ...installation, ...payload } });
  }

  command(fields: Record<string, string>): Promise<Receipt> {
    const installation = { api_app_id: BOT.appId, team_id: TEAM.id, team_domain: TEAM.domain };
    return this.#send({
      kind: "slash_commands",
      payload: { ...installation, is_enterprise_install: "false", ...fields },
    });
  }

  async #send(delivery: Delivery): Promise<Receipt> {
    return this.#options.closed.aborted ? { acked: false, reason: "closed" } : this.transport(delivery);
  }

  #envelope(event: SlackEvent): Record<string, unknown> {
    return {
      type: "event_callback",
      team_id: TEAM.id,
      context_team_id: TEAM.id,
      api_app_id: BOT.appId,
      event,
      event_id: newId("Ev"),
      event_time: Math.floor(Date.now() / 1000),
      authorizations: [
        { enterprise_id: null, team_id: TEAM.id, user_id: BOT.userId, is_bot: true, is_enterprise_install: false },
      ],
      is_ext_shared_channel: this.#options.workspace.channel(String(event.channel))?.extShared ?? false,
    };
  }
}
