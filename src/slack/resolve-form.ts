import type { KnownBlock, ModalView } from "@slack/types";
import { answerOf } from "../ticket/answer.ts";
import { conflictsOf } from "../ticket/board.ts";
import type { Ticket } from "../ticket/state.ts";
import { refOf } from "../ticket/view.ts";
import { blockquote, label, section } from "./blocks.ts";
import { findingsBlocks } from "./findings.ts";
import { escaped } from "./mrkdwn.ts";

export const RESOLVE_FORM = "resolve_ticket";
export const RESOLUTION = "resolution";

const TICKET_LENGTH = 1_000;
const RESOLUTION_LENGTH = 3_000;

/** The ticket and the facts come with the form, so that nobody starts again from nothing. */
export function resolveForm(ticketId: number, ticket: Ticket): ModalView {
  const title = label(`Resolve ${refOf(ticketId)}`);
  if (ticket.status !== "escalated") {
    return { type: "modal", title, close: label("Close"), blocks: [section(whyClosed(ticket))] };
  }

  const input: KnownBlock = {
    type: "input",
    block_id: RESOLUTION,
    label: label("How was it resolved?"),
    hint: label("Your team sees this in the thread. Nothing is sent to the customer."),
    element: { type: "plain_text_input", action_id: RESOLUTION, multiline: true, max_length: RESOLUTION_LENGTH },
  };
  return {
    type: "modal",
    callback_id: RESOLVE_FORM,
    private_metadata: String(ticketId),
    title,
    submit: label("Resolve"),
    close: label("Cancel"),
    blocks: [
      section(blockquote(ticket.text), TICKET_LENGTH),
      section(`*Why Backline stopped:* ${escaped(ticket.escalation?.reason ?? "")}`),
      ...findingsBlocks(answerOf(ticket), conflictsOf(ticket)),
      input,
    ],
  };
}

export function whyClosed({ status }: Ticket): string {
  return status === "resolved" ? "Someone has already resolved this ticket." : "This ticket no longer needs a person.";
}
