import type { ModalView } from "@slack/types";
import { feedbackOn } from "../../ticket/intake/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import { refOf } from "../../ticket/views/index.ts";
import { blockquote, label, section } from "./blocks.ts";
import { articleInputs } from "./forms.ts";
import { paragraphInput } from "./inputs.ts";

// The forms behind a card's own buttons.

export const CARD_FORMS = { feedback: "feedback", takeOver: "take_ticket", article: "article" } as const;

function form(
  callback_id: string,
  ticketId: number,
  [title, verb]: [string, string],
  blocks: ModalView["blocks"],
): ModalView {
  const labels = { title: label(`${title} · ${refOf(ticketId)}`, 24), submit: label(verb), close: label("Cancel") };
  return { type: "modal", callback_id, private_metadata: String(ticketId), ...labels, blocks };
}

export function feedbackForm(ticketId: number): ModalView {
  return form(
    CARD_FORMS.feedback,
    ticketId,
    ["Feedback", "Send"],
    [
      paragraphInput({
        name: "reason",
        label: "What was wrong?",
        hint: "This shows on the card. To have Backline look again, reply in the thread.",
      }),
      paragraphInput({
        name: "correction",
        label: "The right answer, for the customer",
        hint: "It takes the draft's place, and an approver can save it as an article.",
        optional: true,
      }),
    ],
  );
}

export function takeOverForm(ticketId: number, warning: string): ModalView {
  return form(CARD_FORMS.takeOver, ticketId, ["Take over", "Take over"], [section(warning)]);
}

export function articleForm(ticketId: number, ticket: Ticket): ModalView {
  const answer =
    feedbackOn(ticket).findLast(({ correction }) => correction)?.correction ??
    ticket.sent.at(-1)?.text ??
    ticket.resolution?.text;
  return form(
    CARD_FORMS.article,
    ticketId,
    ["Article", "Save"],
    [
      section(`*The ticket*\n${blockquote(ticket.text)}`, 700),
      paragraphInput({ name: "body", label: "The right answer" }, undefined, answer ?? undefined),
      ...articleInputs(ticket, false),
    ],
  );
}
