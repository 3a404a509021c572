import type { Fault } from "../../../queues/faults.ts";
import { DAY_MS, isRecent } from "../../common/dates.ts";
import { RetryLater } from "../../common/errors.ts";
import { rateLimitMs, type Trouble, troubleOf } from "../../slack/errors.ts";
import { refOf } from "../../ticket/views/index.ts";
import type { Services } from "../services.ts";
import type { Posting } from "./posting.ts";

const LONGEST_WAIT_MS: Record<Trouble, number> = { setup: 900_000, unexplained: 900_000, outage: 120_000 };
/** Longer than a long weekend. */
const GIVE_UP_AFTER_MS = 5 * DAY_MS;
/** What may pass unaided is not worth the operator's time until it has lasted this long. */
const TELL_AFTER_MS = 600_000;

/** Those that hold the message's whole line, and the message alone. */
export type FaultsMet = Record<"line" | "message", Fault | undefined>;

export interface Failure extends Fault {
  holdsLine: boolean;
  reason: string;
  isHopeless: boolean;
}

function messageKey({ ticketId, delivery }: Posting): string {
  return `slack-message-${ticketId}-${delivery.key}`;
}

export async function faultsMet(posting: Posting, { faults }: Services): Promise<FaultsMet> {
  const [line, message] = await Promise.all([faults.find(posting.line), faults.find(messageKey(posting))]);
  return { line, message };
}

export async function clearFaults(posting: Posting, { faults }: Services): Promise<void> {
  await Promise.all([faults.clear(posting.line), faults.clear(messageKey(posting))]);
}

/** Holds back whatever would fail in the same way. Gives nothing for a 429, or for an error that is not Slack's. */
export async function noteFailure(posting: Posting, error: unknown, services: Services): Promise<Failure | undefined> {
  const { faults, pacing, timings, log } = services;
  const { ticketId, ticket, delivery } = posting;
  const askedMs = rateLimitMs(error);
  if (askedMs) await pacing.hold(posting.limit, askedMs);
  const trouble = troubleOf(error);
  if (!trouble || !(error instanceof RetryLater)) return undefined;

  // One message that Slack dislikes must not silence its channel.
  const holdsLine = trouble !== "unexplained";
  const backoff = { firstMs: timings.backoff.firstMs, longestMs: LONGEST_WAIT_MS[trouble] };
  const fault = await faults.record(holdsLine ? posting.line : messageKey(posting), backoff);
  const { channel } = delivery;
  const reason = error.message;
  log.warn({ error, ticket: refOf(ticketId), channel }, "A message failed, and will be tried again");
  if (trouble === "setup" || fault.ageMs >= TELL_AFTER_MS)
    await services.tellOperator(`Backline's messages for ${channel} are waiting. ${reason}`);

  const isHopeless = fault.ageMs >= GIVE_UP_AFTER_MS && !isRecent(Date.parse(ticket.openedAt), GIVE_UP_AFTER_MS);
  return { ...fault, holdsLine, reason, isHopeless };
}
