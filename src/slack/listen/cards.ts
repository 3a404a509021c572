import type { App, BlockButtonAction } from "@slack/bolt";
import type { ModalView } from "@slack/types";
import { NOT_AN_APPROVER } from "../../ticket/actions/index.ts";
import { articleFault } from "../../ticket/escalations/index.ts";
import { threadOf } from "../../ticket/intake/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import type { Slack } from "../delivery.ts";
import { notice, section } from "../draw/blocks.ts";
import { CARD_BUTTONS } from "../draw/card.ts";
import { articleForm, CARD_FORMS, feedbackForm, takeOverForm } from "../draw/card-forms.ts";
import { evidenceView } from "../draw/evidence.ts";
import { approvalAtStake } from "../draw/forms.ts";
import { ASK_PERSON } from "../draw/response.ts";
import type { Inbox } from "../inbox.ts";
import { similarResolutions } from "./lookups.ts";
import { OUTSIDER, personOf, type SlackUser, ticketFor, valuesOf } from "./people.ts";

/** The buttons on a card or a response that decide no escalation, and their forms. */
export function listenToCards(app: App, slack: Slack, inbox: Inbox): void {
  function onPress(
    actionId: string,
    respond: (ticketId: number, ticket: Ticket, user: SlackUser, detail: string) => Promise<ModalView | undefined>,
  ): void {
    app.action<BlockButtonAction>(actionId, async ({ ack, body, action }) => {
      const [number, detail = ""] = (action.value ?? "").split(":");
      const ticketId = Number(number);
      const ticket = await ticketFor(body.user, ticketId, slack, inbox);
      const view = ticket && (await respond(ticketId, ticket, body.user, detail));
      await ack();
      if (view) await slack.client.views.open({ trigger_id: body.trigger_id, view });
    });
  }

  onPress(CARD_BUTTONS.evidence, async (ticketId, ticket, { id: userId }) => {
    const resolutions = await similarResolutions({ ticketId, ticket, userId }, slack, inbox);
    return evidenceView(ticketId, ticket, await inbox.board(ticketId, ticket), resolutions);
  });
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

  onPress(CARD_BUTTONS.takeOver, async (ticketId, ticket, user) => {
    const warning = approvalAtStake({ ticket });
    if (!warning) await inbox.submit(ticketId, { type: "TakeOver", by: user.id });
    return warning ? takeOverForm(ticketId, warning) : undefined;
  });
  onPress(CARD_BUTTONS.saveArticle, async (ticketId, ticket, user) =>
    (await slack.approvers.controls([])).approvers.has(user.id)
      ? articleForm(ticketId, ticket)
      : notice("Not saved", [
          section(`${NOT_AN_APPROVER} You can give the right answer under Wrong…, for one to save.`),
        ]),
  );
  onPress(ASK_PERSON, async (ticketId, _, __, replyTs) => {
    await inbox.submit(ticketId, { type: "AskPerson", replyTs });
    return undefined;
  });

  app.view(CARD_FORMS.takeOver, async ({ ack, body, view }) => {
    const ticketId = Number(view.private_metadata);
    if (await ticketFor(body.user, ticketId, slack, inbox))
      await inbox.submit(ticketId, { type: "TakeOver", by: body.user.id });
    return ack();
  });

  app.view(CARD_FORMS.article, async ({ ack, body: { user }, view }) => {
    const ticketId = Number(view.private_metadata);
    const ticket = await ticketFor(user, ticketId, slack, inbox);
    const { specialist, title = "", body = "" } = valuesOf(view);
    const article = { specialist: ticket?.team[Number(specialist)] ?? "", title, body };
    const [by, controls] = [personOf(user), await slack.approvers.controls([])];
    const fault = ticket ? articleFault(ticket, article, by, controls) : OUTSIDER;
    const saved =
      !fault && (await inbox.submit(ticketId, { type: "SaveArticle", by, controls, article }))?.events.length;
    if (saved) return ack();
    return ack({
      response_action: "errors",
      errors: { title: fault ?? "That is saved already, or the ticket has been erased." },
    });
  });

  app.view(CARD_FORMS.feedback, async ({ ack, body, view }) => {
    const { reason, correction } = valuesOf(view);
    if (!reason) return ack({ response_action: "errors", errors: { reason: "Say what was wrong." } });

    const ticketId = Number(view.private_metadata);
    if (await ticketFor(body.user, ticketId, slack, inbox)) {
      await inbox.submit(ticketId, {
        type: "GiveFeedback",
        by: personOf(body.user),
        helped: false,
        reason,
        correction,
      });
    }
    return ack();
  });
}
