import type { JobData } from "../../../queues/jobs.ts";
import { NotYet, RetryLater } from "../../common/errors.ts";
import { deliver, type Slack } from "../../slack/delivery.ts";
import { messageFor } from "../../slack/draw/messages.ts";
import { mayHaveLanded, rateLimitMs } from "../../slack/errors.ts";
import { accountHistory } from "../../store/accounts.ts";
import { loadUsage } from "../../store/spend.ts";
import {
  DELIVERY_LEASE_MS,
  type Delivery,
  type DeliveryEvent,
  deliveriesOwed,
  deliveryHeldUntil,
  deliveryProgress,
} from "../../ticket/delivery/index.ts";
import { customerOf } from "../../ticket/intake/index.ts";
import { statusOf, type Ticket } from "../../ticket/state.ts";
import { refOf } from "../../ticket/views/index.ts";
import { relatedFor } from "../memory/card.ts";
import type { Services } from "../services.ts";

export interface SlackRates {
  postsPerSecond: number;
  updatesPerMinute: number;
}

/** Slack allows short bursts. Progress may use only half of one, so that answers and forms go first. */
const BURST = 10;
/** The client gives up after ten seconds, so a post must start this early in its lease to end within it. */
const SEND_WITHIN_MS = DELIVERY_LEASE_MS - 10_000;

/** Draws the ticket as it is now, so any number of changes since the last delivery cost one update of each message. */
export async function deliveryJob(
  { ticketId }: JobData<"delivery">,
  rates: SlackRates,
  services: Services,
  slack: Slack,
): Promise<void> {
  const ticket = await services.tickets.load(ticketId);
  if (!ticket) return;

  // Trouble with one channel must not hold back the messages for another.
  const failures = new Map<string, unknown>();
  for (const delivery of deliveriesOwed(ticket)) {
    if (failures.has(delivery.channel)) continue;
    await paced(delivery, ticket, rates, services, () => send(delivery, ticketId, ticket, services, slack)).catch(
      (error) => {
        failures.set(delivery.channel, error);
      },
    );
  }
  for (const error of failures.values()) throw error;
}

async function paced(
  delivery: Delivery,
  ticket: Ticket,
  rates: SlackRates,
  { pacing, timings }: Services,
  work: () => Promise<void>,
): Promise<void> {
  const progress = deliveryProgress(ticket, delivery.key);
  const heldUntil = deliveryHeldUntil(progress, timings.postSettlesMs);
  const [key, perSecond] = progress.ts
    ? ["slack-update", rates.updatesPerMinute / 60]
    : [`slack-post-${delivery.channel}`, rates.postsPerSecond];
  const isProgress = delivery.shows === "card" && statusOf(ticket) === "working";

  const waitMs =
    Math.max(0, (heldUntil ?? 0) - Date.now()) ||
    (await pacing.heldFor(key)) ||
    (await pacing.take(key, { everyMs: timings.rateSecondMs / perSecond, burst: BURST }, isProgress ? BURST / 2 : 0));
  // A job that waits stands in for the ticket's next, which could be its answer. The sweeper offers progress again.
  if (waitMs > 0 && isProgress) return;
  if (waitMs > 0) throw new NotYet(waitMs, { crowded: heldUntil === null });

  await work().catch(async (error) => {
    const askedMs = rateLimitMs(error);
    if (askedMs) await pacing.hold(key, askedMs);
    throw error;
  });
}

async function send(
  delivery: Delivery,
  ticketId: number,
  ticket: Ticket,
  services: Services,
  slack: Slack,
): Promise<void> {
  const { db, tickets, timings, log } = services;
  const { key, edition, channel } = delivery;
  const state = deliveryProgress(ticket, key);
  const [usage, { paused }, history, related] = await Promise.all([
    loadUsage(db, ticketId),
    services.deskState(),
    accountHistory(db, customerOf(ticket)?.id, ticketId),
    relatedFor(delivery, { ticketId, ticket }, services, slack),
  ]);
  const record = async (event: DeliveryEvent): Promise<boolean> =>
    Boolean((await tickets.submit(ticketId, { type: "RecordDelivery", event }))?.events.length);

  let attempt = state.attempts;
  const delivered = await deliver(slack, {
    delivery,
    message: messageFor(delivery, { ticketId, ticket, usage, history, related, paused, slack }),
    state,
    since: new Date("escalation" in delivery ? delivery.escalation.openedAt : ticket.openedAt),
    settleMs: timings.postSettlesMs,
    async takeTurn(sending) {
      const began = performance.now();
      const update = sending === "update";
      if (!(await record({ type: "PostStarted", post: key, attempt: attempt + 1, replaces: state.ts, update })))
        throw new NotYet(timings.lostTurnMs);
      attempt++;
      if (performance.now() - began > SEND_WITHIN_MS) throw new RetryLater("The turn to post ran out.");
    },
  }).catch(async (error) => {
    if (attempt > state.attempts)
      await record({ type: "PostFailed", post: key, attempt, mayHaveLanded: mayHaveLanded(error) });
    throw error;
  });

  if ("ts" in delivered) return void (await record({ type: "PostShown", post: key, ts: delivered.ts, edition }));
  log.warn({ ticket: refOf(ticketId), channel }, `A message was not posted. ${delivered.withheld}`);
  await record({ type: "PostWithheld", post: key, reason: delivered.withheld, edition });
}
