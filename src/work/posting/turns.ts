import { isRecent, latestCredibleTime } from "../../common/dates.ts";
import { NotYet } from "../../common/errors.ts";
import { deliveriesOwed, deliveryHeldUntil, deliveryProgress } from "../../ticket/delivery/index.ts";
import { statusOf } from "../../ticket/state.ts";
import type { Services } from "../services.ts";
import type { Timings } from "../timings.ts";
import type { Failure, FaultsMet } from "./faults.ts";
import type { Posting } from "./posting.ts";

/** How long a place in line is kept for a job that is late, or still sending. */
const GRACE_MS = 2_000;
/** About what each message ahead takes to send, when none has to wait for the rate. */
const SEND_MS = 25;
const LONGEST_SLEEP_MS = 30_000;
/** Work that has taken this many seconds is worth a card that says so, however busy the channel is. */
const SLOW_SECONDS = 10;

/** The ticket keeps its place while it waits. */
export class WaitsInLine extends NotYet {}

/**
 * Messages go in the order of their tickets, on any worker. Throws `NotYet` until it is this one's turn. False for progress
 * that is skipped: a job that waited would stand in for the ticket's next, and the sweeper offers progress again.
 */
export async function takeTurn(posting: Posting, faults: FaultsMet, services: Services): Promise<boolean> {
  const { ticketId, ticket, delivery, limit, rate, line } = posting;
  const { pacing, lines, timings } = services;
  const progress = deliveryProgress(ticket, delivery.key);
  const inDoubtMs = (deliveryHeldUntil(progress, timings.postSettlesMs, latestCredibleTime()) ?? 0) - Date.now();
  const ownWaitMs = Math.max(0, inDoubtMs, faults.message?.waitMs ?? 0);
  const heldMs = Math.max(await pacing.heldFor(limit), faults.line?.waitMs ?? 0);

  // During a fault progress joins the line too, so that only the first in it tries Slack.
  if (maySkip(posting, timings) && !faults.line) {
    if (ownWaitMs > 0 || heldMs > 0 || (await lines.leave(line, ticketId)) > 0) return false;
    return (await pacing.take(limit, rate, rate.burst / 2)) === 0;
  }
  if (ownWaitMs > 0 && !faults.line) throw new NotYet(sleepFor(ownWaitMs, timings));

  const ahead = await lines.join(line, ticketId, GRACE_MS);
  const waitMs =
    ahead > 0
      ? Math.max(heldMs, ahead * SEND_MS, await pacing.waitBehind(limit, rate, ahead))
      : heldMs || ownWaitMs || (await pacing.take(limit, rate, 0));
  if (waitMs > 0) throw await waitInLine(posting, waitMs, services);
  return true;
}

/** The error that has the job tried again. */
export async function waitAfterFailure(posting: Posting, failure: Failure, services: Services): Promise<NotYet> {
  if (failure.holdsLine) return waitInLine(posting, failure.waitMs, services);
  return new NotYet(sleepFor(failure.waitMs, services.timings));
}

async function waitInLine({ line, ticketId }: Posting, waitMs: number, { lines, timings }: Services): Promise<NotYet> {
  const sleepMs = sleepFor(waitMs, timings);
  await lines.join(line, ticketId, sleepMs + GRACE_MS);
  return new WaitsInLine(sleepMs);
}

/** A long wait is slept in parts, since the line may shorten and the ticket's other messages need this job too. */
function sleepFor(waitMs: number, { resendAfterMs }: Timings): number {
  return Math.min(waitMs, Math.max(resendAfterMs, waitMs / 4), LONGEST_SLEEP_MS);
}

/** A card that only shows progress, unless it is the first word on slow work, or another message must come below it. */
function maySkip({ ticket, delivery }: Posting, { rateSecondMs }: Timings): boolean {
  if (delivery.shows !== "card" || statusOf(ticket) !== "working") return false;
  if (deliveryProgress(ticket, delivery.key).ts) return true;
  const isAlone = deliveriesOwed(ticket).filter(({ channel }) => channel === delivery.channel).length === 1;
  return isAlone && isRecent(Date.parse(ticket.openedAt), SLOW_SECONDS * rateSecondMs);
}
