import type { JobData } from "../../../queues/jobs.ts";
import { NotYet, RetryLater } from "../../common/errors.ts";
import { deliver, type Slack } from "../../slack/delivery.ts";
import { messageFor } from "../../slack/draw/messages.ts";
import { mayHaveLanded } from "../../slack/errors.ts";
import { accountHistory } from "../../store/accounts.ts";
import { loadUsage } from "../../store/spend.ts";
import {
  DELIVERY_LEASE_MS,
  type DeliveryEvent,
  deliveriesOwed,
  deliveryProgress,
} from "../../ticket/delivery/index.ts";
import { customerOf } from "../../ticket/intake/index.ts";
import { refOf } from "../../ticket/views/index.ts";
import { relatedFor } from "../memory/card.ts";
import { clearFaults, faultsMet, noteFailure } from "../posting/faults.ts";
import { type Posting, postingOf, type SlackRates } from "../posting/posting.ts";
import { takeTurn, WaitsInLine, waitAfterFailure } from "../posting/turns.ts";
import type { Services } from "../services.ts";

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
  // A ticket keeps its place from one of its messages to the next, so that its buttons follow its card.
  const linesToLeave = new Set<string>();
  for (const delivery of deliveriesOwed(ticket)) {
    if (failures.has(delivery.channel)) continue;
    const posting = postingOf(ticketId, ticket, delivery, rates, services.timings);
    try {
      linesToLeave.add(posting.line);
      await sendInTurn(posting, services, slack);
    } catch (error) {
      if (error instanceof WaitsInLine) linesToLeave.delete(posting.line);
      failures.set(delivery.channel, error);
    }
  }
  await Promise.all([...linesToLeave].map((line) => services.lines.leave(line, ticketId)));

  const waitOf = (error: unknown): number => (error instanceof RetryLater && error.retryAfterMs) || 0;
  for (const error of [...failures.values()].sort((a, b) => waitOf(a) - waitOf(b))) throw error;
}

async function sendInTurn(posting: Posting, services: Services, slack: Slack): Promise<void> {
  const faults = await faultsMet(posting, services);
  if (!(await takeTurn(posting, faults, services))) return;
  try {
    await send(posting, services, slack);
  } catch (error) {
    const fault = await noteFailure(posting, error, services);
    if (!fault) throw error;
    if (!fault.isHopeless) throw await waitAfterFailure(posting, fault, services);
    return withhold(posting, `${fault.reason} Backline tried for days, and has given up.`, services);
  }
  if (faults.line || faults.message) await clearFaults(posting, services);
}

async function withhold({ ticketId, delivery }: Posting, reason: string, { tickets, log }: Services): Promise<void> {
  const { key: post, edition, channel } = delivery;
  log.warn({ ticket: refOf(ticketId), channel }, `A message was not posted. ${reason}`);
  await tickets.submit(ticketId, { type: "RecordDelivery", event: { type: "PostWithheld", post, reason, edition } });
}

async function send(posting: Posting, services: Services, slack: Slack): Promise<void> {
  const { ticketId, ticket, delivery } = posting;
  const { db, tickets, timings } = services;
  const { key, edition } = delivery;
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

  if ("ts" in delivered) await record({ type: "PostShown", post: key, ts: delivered.ts, edition });
  else await withhold(posting, delivered.withheld, services);
}
