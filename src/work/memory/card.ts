import type { Slack } from "../../slack/delivery.ts";
import type { Delivery } from "../../ticket/delivery/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import type { RelatedTickets } from "../../ticket/views/index.ts";
import type { Services } from "../services.ts";

/** The other tickets that this delivery may mention. Only a card mentions any. */
export async function relatedFor(
  { shows, channel }: Delivery,
  { ticketId, ticket }: { ticketId: number; ticket: Ticket },
  { memory }: Services,
  { members }: Slack,
): Promise<RelatedTickets | undefined> {
  if (shows !== "card") return undefined;
  return memory.relatedTo(ticketId, ticket, (channels) => members.visibleIn(channel, channels));
}
