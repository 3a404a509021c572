import type { Folds } from "../event-shape.ts";
import type { Ticket } from "../state.ts";
import type { DeliveryEvent } from "./events.ts";

/** How far one message has caught up with the ticket. */
export interface DeliveryProgress {
  /** The edition that it shows. */
  shown: number;
  ts: string | null;
  /** It was sent and may have landed, so look for it before sending it again. */
  started: boolean;
  /** How many sends have been begun. Each must name the next number, so of two senders one is refused. */
  attempts: number;
  /** The last send, while it may be on its way: when it began, or when it ended with no clear answer. */
  inDoubt: { since: number; ended: boolean } | null;
}

export interface DeliveryState {
  /** For the card and each escalation, by its id: how often it has changed. */
  editions: Record<string, number>;
  /** By the delivery's key. */
  deliveries: Record<string, DeliveryProgress>;
}

export const NOTHING_DELIVERED: DeliveryState = { editions: { card: 1 }, deliveries: {} };

const UNSENT: DeliveryProgress = { shown: 0, ts: null, started: false, attempts: 0, inDoubt: null };

/** Longer than a request to Slack can last. */
export const DELIVERY_LEASE_MS = 12_000;

export function deliveryProgress({ deliveries }: Ticket, key: string): DeliveryProgress {
  return deliveries[key] ?? UNSENT;
}

/**
 * Until then the last send may still land, and nobody else may look for it or send it. One that is dated after
 * `latestCredible` was made by a clock that was ahead, and holds nothing.
 */
export function deliveryHeldUntil(
  { inDoubt }: DeliveryProgress,
  settleMs: number,
  latestCredible: Date,
): number | null {
  if (!inDoubt || inDoubt.since > latestCredible.getTime()) return null;
  return inDoubt.since + (inDoubt.ended ? settleMs : DELIVERY_LEASE_MS);
}

export const deliveryFolds: Folds<DeliveryEvent> = {
  PostStarted: (ticket, { post, attempt, update, at }) =>
    change(ticket, post, ({ started }) => ({
      started: started || !update,
      attempts: attempt,
      inDoubt: { since: Date.parse(at), ended: false },
    })),
  PostFailed: (ticket, { post, attempt, mayHaveLanded, at }) =>
    change(ticket, post, ({ attempts }) => {
      // A later sender has taken over, and this older send may have overwritten theirs.
      if (attempt !== attempts) return mayHaveLanded ? { shown: 0 } : {};
      return { inDoubt: mayHaveLanded ? { since: Date.parse(at), ended: true } : null };
    }),
  PostShown: (ticket, { post, ts, edition }) =>
    change(ticket, post, () => ({ shown: edition, ts, started: false, inDoubt: null })),
  PostWithheld: (ticket, { post, edition }) => change(ticket, post, () => ({ shown: edition, inDoubt: null })),
};

export function editionsAfter({ editions }: Ticket, redraws: readonly string[]): Ticket["editions"] {
  return { ...editions, ...Object.fromEntries(redraws.map((key) => [key, (editions[key] ?? 0) + 1])) };
}

function change(
  ticket: Ticket,
  key: string,
  changed: (was: DeliveryProgress) => Partial<DeliveryProgress>,
): Pick<Ticket, "deliveries"> {
  const was = deliveryProgress(ticket, key);
  return { deliveries: { ...ticket.deliveries, [key]: { ...was, ...changed(was) } } };
}
