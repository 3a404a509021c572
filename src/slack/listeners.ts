import type { App, BlockButtonAction } from "@slack/bolt";
import type { Command } from "../ticket/commands.ts";
import type { Ticket } from "../ticket/state.ts";
import { RESOLVE_BUTTON } from "./card.ts";
import type { Slack } from "./delivery.ts";
import { isColleague } from "./identity.ts";
import type { Arrival } from "./intake.ts";
import { RESOLUTION, RESOLVE_FORM, resolveForm, whyClosed } from "./resolve-form.ts";

/** What Slack needs from the rest of Backline. Each call has been committed when it resolves. */
export interface Inbox {
  receive(arrival: Arrival): Promise<void>;
  load(ticketId: number): Promise<Ticket | undefined>;
  /** False when the core refused the command. */
  submit(ticketId: number, command: Command): Promise<boolean>;
}

export function listenForPeople(app: App, { client, identity, sharing }: Slack, inbox: Inbox): void {
  /** A channel can be shared after a card was posted, and then outsiders can press its button. */
  async function ticketFor(user: { team_id?: string }, ticketId: number): Promise<Ticket | undefined> {
    const ticket = Number.isSafeInteger(ticketId) ? await inbox.load(ticketId) : undefined;
    if (!ticket?.slack) return undefined;
    if (user.team_id === identity.teamId) return ticket;
    return isColleague(user.team_id, identity, true) && (await sharing.isInternal(ticket.slack.channel))
      ? ticket
      : undefined;
  }

  app.action<BlockButtonAction>(RESOLVE_BUTTON, async ({ ack, body, action }) => {
    await ack();
    const ticketId = Number(action.value);
    const ticket = await ticketFor(body.user, ticketId);
    if (ticket) await client.views.open({ trigger_id: body.trigger_id, view: resolveForm(ticketId, ticket) });
  });

  // Slack does not send a submission twice, so it is committed before it is acknowledged.
  app.view(RESOLVE_FORM, async ({ ack, body, view }) => {
    const refuse = (why: string): Promise<void> => ack({ response_action: "errors", errors: { [RESOLUTION]: why } });
    const ticketId = Number(view.private_metadata);
    const resolution = view.state.values[RESOLUTION]?.[RESOLUTION]?.value?.trim();

    const ticket = await ticketFor(body.user, ticketId);
    if (!ticket) return refuse("You cannot resolve this ticket.");
    if (!resolution) return refuse("Write a line on how it was resolved.");
    if (await inbox.submit(ticketId, { type: "ResolveTicket", by: body.user.id, resolution })) return ack();
    return refuse(whyClosed((await inbox.load(ticketId)) ?? ticket));
  });
}
