import type { App, BlockButtonAction } from "@slack/bolt";
import type { ModalView } from "@slack/types";
import { threadOf } from "../../ticket/intake/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import { refOf } from "../../ticket/views/index.ts";
import type { Slack } from "../delivery.ts";
import { label } from "../draw/blocks.ts";
import { CARD_BUTTONS } from "../draw/card.ts";
import { evidenceView } from "../draw/evidence.ts";
import { paragraphInput } from "../draw/inputs.ts";
import type { Inbox } from "../inbox.ts";
import { personOf, type SlackUser, ticketFor, valuesOf } from "./people.ts";

const FEEDBACK_FORM = "feedback";

/** The card's own buttons: Helped, Wrong, Evidence and "Treat as a ticket". */
export function listenToCards(app: App, slack: Slack, inbox: Inbox): void {
  function onPress(
    actionId: string,
    respond: (ticketId: number, ticket: Ticket, user: SlackUser) => Promise<ModalView | undefined>,
  ): void {
    app.action<BlockButtonAction>(actionId, async ({ ack, body, action }) => {
      const ticketId = Number(action.value);
      const ticket = await ticketFor(body.user, ticketId, slack, inbox);
      const view = ticket && (await respond(ticketId, ticket, body.user));
      await ack();
      if (view) await slack.client.views.open({ trigger_id: body.trigger_id, view });
    });
  }

  onPress(CARD_BUTTONS.evidence, async (ticketId, ticket) =>
    evidenceView(ticketId, await inbox.board(ticketId, ticket)),
  );
  onPress(CARD_BUTTONS.wrong, async (ticketId) => feedbackForm(ticketId));
  onPress(CARD_BUTTONS.helped, async (ticketId, _, user) => {
    await inbox.submit(ticketId, { type: "GiveFeedback", by: personOf(user), helped: true, reason: null });
    return undefined;
  });
  onPress(CARD_BUTTONS.treatAsTicket, async (_, ticket, user) => {
    const thread = threadOf(ticket);
    if (thread) await inbox.treatAsTicket(thread, user.id);
    return undefined;
  });

  app.view(FEEDBACK_FORM, async ({ ack, body, view }) => {
    const { reason } = valuesOf(view);
    if (!reason) return ack({ response_action: "errors", errors: { reason: "Say what was wrong." } });

    const ticketId = Number(view.private_metadata);
    if (await ticketFor(body.user, ticketId, slack, inbox)) {
      await inbox.submit(ticketId, { type: "GiveFeedback", by: personOf(body.user), helped: false, reason });
    }
    return ack();
  });
}

function feedbackForm(ticketId: number): ModalView {
  const hint = "This is kept with the ticket. To have Backline look again, reply in the thread.";
  return {
    type: "modal",
    callback_id: FEEDBACK_FORM,
    private_metadata: String(ticketId),
    title: label(`Feedback · ${refOf(ticketId)}`),
    submit: label("Send"),
    close: label("Cancel"),
    blocks: [paragraphInput({ name: "reason", label: "What was wrong?", hint })],
  };
}
