import type { CardJob } from "../../queues/jobs.ts";
import { cardOf } from "../slack/card.ts";
import { deliverCard, type Slack } from "../slack/delivery.ts";
import { loadTicket } from "../store/journal.ts";
import { loadUsage } from "../store/ledger.ts";
import { cardIsBehind } from "../ticket/owed.ts";
import { refOf } from "../ticket/view.ts";
import type { Services } from "./services.ts";

/** Draws the ticket as it is now, so any number of changes since the last delivery cost one update. */
export async function cardJob({ ticketId }: CardJob, { db, tickets, log }: Services, slack: Slack): Promise<void> {
  const ticket = await loadTicket(db, ticketId);
  if (!ticket?.slack || !cardIsBehind(ticket)) return;

  const usageOf = await loadUsage(db, [ticketId]);
  const delivered = await deliverCard(slack, {
    thread: ticket.slack,
    card: cardOf(ticketId, ticket, usageOf(ticketId)),
    state: ticket.card,
    beforePost: async () => void (await tickets.submit(ticketId, { type: "StartCardPost" })),
  });

  const { edition } = ticket.card;
  if ("ts" in delivered) {
    await tickets.submit(ticketId, { type: "RecordCard", ts: delivered.ts, edition });
  } else {
    log.warn(
      { ticket: refOf(ticketId), channel: ticket.slack.channel },
      `The card was not posted. ${delivered.withheld}`,
    );
    await tickets.submit(ticketId, { type: "WithholdCard", reason: delivered.withheld, edition });
  }
}
