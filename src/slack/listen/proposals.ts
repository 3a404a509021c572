import { setTimeout } from "node:timers/promises";
import type { App, BlockButtonAction } from "@slack/bolt";
import type { ModalView } from "@slack/types";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { AccountOnOffer } from "../../ticket/actions/index.ts";
import { customerOf } from "../../ticket/intake/index.ts";
import { mayPropose, proposalFault } from "../../ticket/plans/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import type { Slack } from "../delivery.ts";
import { notice, section } from "../draw/blocks.ts";
import { CARD_BUTTONS } from "../draw/card.ts";
import { PROPOSAL_FORM, proposalForm, readProposal } from "../draw/propose-form.ts";
import type { Inbox } from "../inbox.ts";
import { OUTSIDER, personOf, ticketFor, valuesOf } from "./people.ts";

/** Slack wants a form within three seconds of the press. */
const OPEN_WITHIN_MS = 1_500;
/** It wants an answer to the form as fast, so the account that the form was drawn from is kept. Payment reads it again. */
const KEPT = { max: 200, ttl: 900_000 };

const UNREADABLE = "Backline could not read the account. Try again in a moment.";

const Metadata = z.tuple([z.int(), z.string()]);

/** The "Propose…" button and its form. */
export function listenForProposals(app: App, slack: Slack, inbox: Inbox): void {
  const accounts = new LRUCache<string, AccountOnOffer>(KEPT);
  const say = (words: string): ModalView => notice("Propose", [section(words)]);

  async function formFor(ticketId: number, ticket: Ticket): Promise<ModalView> {
    const customer = customerOf(ticket);
    if (!customer || !mayPropose(ticket)) return say("Nothing more can be proposed on this ticket.");
    const account = await inbox.account(customer.id).catch(() => undefined);
    accounts.set(customer.id, account);
    return account ? proposalForm(ticketId, ticket, account) : say(UNREADABLE);
  }

  app.action<BlockButtonAction>(CARD_BUTTONS.propose, async ({ ack, body, action }) => {
    await ack();
    const ticketId = Number(action.value);
    const ticket = await ticketFor(body.user, ticketId, slack, inbox);
    if (!ticket) return;

    const form = formFor(ticketId, ticket);
    const ready = await Promise.race([form, setTimeout(OPEN_WITHIN_MS, undefined, { ref: false })]);
    const { view } = await slack.client.views.open({
      trigger_id: body.trigger_id,
      view: ready ?? say("Reading the account…"),
    });
    if (!ready && view?.id) await slack.client.views.update({ view_id: view.id, view: await form });
  });

  app.view(PROPOSAL_FORM, async ({ ack, body, view }) => {
    const [ticketId, customerId] = Metadata.parse(JSON.parse(view.private_metadata));
    const ticket = await ticketFor(body.user, ticketId, slack, inbox);
    if (!ticket) return ack({ response_action: "update", view: say(OUTSIDER) });
    const account = accounts.get(customerId) ?? (await inbox.account(customerId).catch(() => undefined));
    if (!account) return ack({ response_action: "errors", errors: { record: UNREADABLE } });

    const proposal = readProposal(valuesOf(view), account);
    if ("errors" in proposal) return ack({ response_action: "errors", errors: proposal.errors });
    const command = { type: "Propose", by: personOf(body.user), customerId, ...proposal } as const;
    const change = await inbox.submit(ticketId, command);
    if (change?.events.length) return ack();
    return ack({
      response_action: "errors",
      errors: { reason: proposalFault(change?.ticket ?? ticket, command) ?? "Try again." },
    });
  });
}
