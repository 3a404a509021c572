import type { Changes } from "../changes.ts";
import { type Escalation, rulesOf } from "../escalations/index.ts";
import type { Membership } from "../incidents/index.ts";
import { isRevivable, type SlackThread } from "../intake/index.ts";
import type { BotResponse } from "../replies/index.ts";
import { isClosed, statusOf, type Ticket } from "../state.ts";
import type { Destination } from "./destination.ts";
import type { DeliveryEvent } from "./events.ts";
import { deliveryProgress } from "./fold.ts";

/** A message that a ticket keeps current. Without `threadTs` it is at the top level of its channel. */
export type Delivery = { key: string; edition: number; channel: string; threadTs?: string } & (
  | { shows: "card" }
  | { shows: "escalation" | "alert" | "reminder" | "backup" | "outcome"; escalation: Escalation }
  | { shows: "response"; response: BotResponse }
  // In the thread of a later card for the same helpdesk ticket, and below a reply that could be an article.
  | { shows: "pointer" | "offer" }
  | { shows: "incident"; incident: Membership }
);

/** The messages that are behind the ticket, in the order to send them. */
export function deliveriesOwed(ticket: Ticket): Delivery[] {
  return ticket.destinations
    .flatMap((destination) => deliveriesTo(destination, ticket))
    .filter((delivery) => {
      const { shown, ts, started } = deliveryProgress(ticket, delivery.key);
      // What nobody has seen yet is not worth sending once it is over.
      return shown < delivery.edition && !(ts === null && !started && isOver(delivery, ticket));
    });
}

function deliveriesTo(destination: Destination, ticket: Ticket): Delivery[] {
  if (destination.kind === "helpdesk") return [];
  const { channel } = destination;
  const card = { key: "card", shows: "card", edition: ticket.editions.card ?? 0, channel } as const;
  switch (destination.kind) {
    case "escalations":
      return ticket.escalations
        .filter((escalation) => !rulesOf(escalation).isQuiet)
        .map((escalation) => ({
          ...messageOf(escalation, ticket, channel),
          key: `${escalation.id}-copy`,
        }));
    case "thread":
      return [{ ...card, threadTs: destination.ts }, ...belowTheCard(ticket, destination)];
    case "channel": {
      const thread = cardThreadOf(ticket);
      return [card, ...(thread ? belowTheCard(ticket, thread) : [])];
    }
  }
}

function messageOf(escalation: Escalation, { editions }: Ticket, channel: string): Delivery {
  return { key: escalation.id, shows: "escalation", escalation, edition: editions[escalation.id] ?? 0, channel };
}

function belowTheCard(ticket: Ticket, { channel, ts: threadTs }: SlackThread): Delivery[] {
  const place = { channel, threadTs };
  const ofEscalations = ticket.escalations.flatMap((escalation): Delivery[] => {
    const { id, nudges, announcedTo } = escalation;
    const { hasOwnMessage, alertsApprover } = rulesOf(escalation);
    // A notice is sent once, and drawn again only to be blanked.
    const edition = ticket.erased ? (ticket.editions[id] ?? 0) : 1;
    const notices = [
      ...(alertsApprover ? (["alert"] as const) : []),
      ...nudges,
      ...(announcedTo.length > 0 ? (["outcome"] as const) : []),
    ];
    return [
      ...(hasOwnMessage ? [{ ...messageOf(escalation, ticket, channel), threadTs }] : []),
      ...notices.map((shows) => ({ key: `${id}-${shows}`, shows, escalation, edition, ...place })),
    ];
  });
  const responses = ticket.responses.map((response): Delivery => {
    const { replyTs, under, edition } = response;
    const where = under ? { channel: under.channel, threadTs: under.ts } : place;
    return { key: `response-${replyTs}`, shows: "response", response, edition, ...where };
  });
  const offers = ticket.sent.flatMap(({ messageId, isOffered }): Delivery[] =>
    isOffered ? [{ key: `offer-${messageId}`, shows: "offer", edition: 1, ...place }] : [],
  );
  const pointers = ticket.laterCards.map(
    ({ channel, ts }): Delivery => ({ key: `pointer-${ts}`, shows: "pointer", edition: 1, channel, threadTs: ts }),
  );
  return [...ofEscalations, ...responses, ...offers, ...pointers, ...incidentNotices(ticket, place)];
}

/** An edit to a card tells nobody, so whoever posted the ticket hears of a reply that they waited for, and of the end. */
function incidentNotices(ticket: Ticket, place: { channel: string; threadTs: string }): Delivery[] {
  const { incident, author, escalations } = ticket;
  if (!incident?.reply || !author || isClosed(ticket)) return [];
  if (!incident.isOver && !escalations.some(({ cause }) => cause === "incident")) return [];

  const key = `incident-${incident.id}-${incident.isOver ? "over" : "reply"}`;
  return [{ key, shows: "incident", incident, edition: 1, ...place }];
}

/** The thread that holds the ticket's messages. Nothing until a card that heads its own thread has been posted. */
export function cardThreadOf(ticket: Ticket): SlackThread | null {
  const home = ticket.destinations.find((one) => one.kind === "thread" || one.kind === "channel");
  const ts = home?.kind === "thread" ? home.ts : deliveryProgress(ticket, "card").ts;
  return home && ts ? { channel: home.channel, ts } : null;
}

/** Those under Backline's own top-level messages and under later cards. A reply in any of them is a reply to the ticket. */
export function otherThreadsOf(ticket: Ticket): SlackThread[] {
  const own = ticket.destinations
    .flatMap((destination) => deliveriesTo(destination, ticket))
    .flatMap(({ key, channel, threadTs }) => {
      const { ts } = deliveryProgress(ticket, key);
      return ts && !threadTs ? [{ channel, ts }] : [];
    });
  return [...own, ...ticket.laterCards];
}

function isOver(delivery: Delivery, ticket: Ticket): boolean {
  // The card of what was taken for no request holds the button that undoes that, so it must be posted.
  if (delivery.shows === "card") return isClosed(ticket) && statusOf(ticket) !== "escalated" && !isRevivable(ticket);
  if (!("escalation" in delivery) || delivery.shows === "outcome")
    return ticket.erased !== null || ticket.cancellation !== null;
  return delivery.escalation.status !== "open";
}

/** A send may start only if no other sender has moved the message on since this one read it. */
export function recordDelivery(changes: Changes, event: DeliveryEvent): void {
  const { attempts, ts } = deliveryProgress(changes.ticket, event.post);
  if (event.type !== "PostStarted" || (event.attempt === attempts + 1 && event.replaces === ts)) changes.add(event);
}
