import type { Changes } from "../changes.ts";
import { type Escalation, rulesOf } from "../escalations/index.ts";
import { isRevivable } from "../intake/index.ts";
import { isClosed, statusOf, type Ticket } from "../state.ts";
import type { Destination } from "./destination.ts";
import type { DeliveryEvent } from "./events.ts";
import { deliveryProgress } from "./fold.ts";

/** A message that a ticket keeps current. Without `threadTs` it is at the top level of its channel. */
export type Delivery = { key: string; edition: number; channel: string; threadTs?: string } & (
  | { shows: "card" }
  | { shows: "escalation" | "alert" | "reminder" | "backup"; escalation: Escalation }
);

/** The messages that are behind the ticket, in the order to send them. */
export function deliveriesOwed(ticket: Ticket): Delivery[] {
  return ticket.destinations
    .flatMap((destination) => deliveriesTo(destination, ticket))
    .filter((delivery) => {
      const { shown, ts, started } = deliveryProgress(ticket, delivery.key);
      // What nobody has seen yet is not worth sending once it is over.
      const over = delivery.shows === "card" ? isOver(ticket) : delivery.escalation.status !== "open";
      return shown < delivery.edition && !(over && ts === null && !started);
    });
}

function deliveriesTo(destination: Destination, ticket: Ticket): Delivery[] {
  const { channel } = destination;
  const editionOf = (key: string): number => ticket.editions[key] ?? 0;
  const shown = (escalation: Escalation) =>
    ({ shows: "escalation", escalation, edition: editionOf(escalation.id) }) as const;

  switch (destination.kind) {
    case "escalations":
      return ticket.escalations.map((escalation) => ({ key: `${escalation.id}-copy`, ...shown(escalation), channel }));
    case "thread": {
      const place = { channel, threadTs: destination.ts };
      const below = ticket.escalations.flatMap((escalation): Delivery[] => {
        const { id, nudges } = escalation;
        const { hasOwnMessage, alertsApprover } = rulesOf(escalation);
        // An alert or a reminder is sent once, and drawn again only to be blanked.
        const edition = ticket.erased ? editionOf(id) : 1;
        const notices = [...(alertsApprover ? (["alert"] as const) : []), ...nudges];
        return [
          ...(hasOwnMessage ? [{ key: id, ...shown(escalation), ...place }] : []),
          ...notices.map((shows) => ({ key: `${id}-${shows}`, shows, escalation, edition, ...place })),
        ];
      });
      return [{ key: "card", shows: "card", edition: editionOf("card"), ...place }, ...below];
    }
  }
}

/** The card of what was taken for no request holds the button that undoes that, so it must be posted. */
function isOver(ticket: Ticket): boolean {
  return isClosed(ticket) && statusOf(ticket) !== "escalated" && !isRevivable(ticket);
}

/** A send may start only if no other sender has moved the message on since this one read it. */
export function recordDelivery(changes: Changes, event: DeliveryEvent): void {
  const { attempts, ts } = deliveryProgress(changes.ticket, event.post);
  if (event.type !== "PostStarted" || (event.attempt === attempts + 1 && event.replaces === ts)) changes.add(event);
}
