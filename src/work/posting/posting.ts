import type { Rate } from "../../../queues/pacing.ts";
import { type Delivery, deliveryProgress } from "../../ticket/delivery/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import type { Timings } from "../timings.ts";

export interface SlackRates {
  postsPerSecond: number;
  updatesPerMinute: number;
}

/** Slack allows short bursts. */
const BURST = 10;

/** One message that is to be sent, and what it must wait on. */
export interface Posting {
  ticketId: number;
  ticket: Ticket;
  delivery: Delivery;
  /** The key of the rate limit that it counts against. */
  limit: string;
  rate: Rate;
  /** A channel can refuse updates, replies or top-level posts and take the others, so each has a line of its own. */
  line: string;
}

export function postingOf(
  ticketId: number,
  ticket: Ticket,
  delivery: Delivery,
  rates: SlackRates,
  { rateSecondMs }: Timings,
): Posting {
  const { key, channel, threadTs } = delivery;
  const [limit, perSecond, kind] = deliveryProgress(ticket, key).ts
    ? ["slack-update", rates.updatesPerMinute / 60, "updates"]
    : [`slack-post-${channel}`, rates.postsPerSecond, threadTs ? "replies" : "posts"];
  const rate = { everyMs: rateSecondMs / perSecond, burst: BURST };
  return { ticketId, ticket, delivery, limit, rate, line: `slack-${kind}-${channel}` };
}
