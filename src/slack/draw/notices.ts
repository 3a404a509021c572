import { actionsUnder, authorityGap } from "../../ticket/actions/index.ts";
import { cardThreadOf } from "../../ticket/delivery/index.ts";
import type { Escalation } from "../../ticket/escalations/index.ts";
import { incidentRef, type Membership } from "../../ticket/incidents/index.ts";
import { escalationsOfKind } from "../../ticket/lookups.ts";
import { refOf } from "../../ticket/views/index.ts";
import { escaped } from "../mrkdwn.ts";
import { button, buttonRow, section } from "./blocks.ts";
import { CARD_BUTTONS } from "./card.ts";
import { ASKING, outcomeOf } from "./escalation.ts";
import { actionsBlocks } from "./findings.ts";
import type { Drawing, RenderContext } from "./render-context.ts";
import { threadLink } from "./render-context.ts";

// The short messages that tell people when it is their turn.

/** Whom it is for: those who can approve it, or else whoever posted the ticket. */
export function addressees(
  { ticket, slack, history }: Pick<RenderContext, "ticket" | "slack" | "history">,
  escalation: Escalation,
  role: "first" | "backup",
): string[] {
  if (escalation.kind === "approval") {
    const asking = { approval: escalation, ticket, now: new Date(escalation.openedAt) };
    return slack.approvers.mentions(role, (id, controls) => !authorityGap(id, asking, { ...controls, history }));
  }
  if (role === "first" && ticket.author && escalation.cause !== "follow_up") return [`<@${ticket.author}>`];
  return slack.approvers.mentions("first");
}

export function drawAlert({ ticketId, ticket }: RenderContext, { reason }: Escalation): Drawing {
  const approver = escalationsOfKind(ticket, "approval").at(-1)?.decided?.by.id;
  const mentions = [...new Set([approver, ticket.author])].flatMap((id) => (id ? [`<@${id}>`] : []));
  const line = [...mentions, `${refOf(ticketId)} needs a person.`].join(" ");
  return { text: line, heading: `${ASKING.handover.icon} ${line}`, blocks: [section(escaped(reason))] };
}

export function drawNudge(rendering: RenderContext, escalation: Escalation, step: "reminder" | "backup"): Drawing {
  const ref = refOf(rendering.ticketId);
  const mentions = addressees(rendering, escalation, step === "backup" ? "backup" : "first");
  const wanted =
    escalation.kind === "approval" ? "an approval" : escalation.kind === "question" ? "an answer" : "a person";
  const words =
    step === "backup"
      ? `Nobody has got to ${ref}, which needs ${wanted}. Can you take it?`
      : `${ref} is still waiting for ${wanted}.`;
  const line = [...mentions, words].join(" ");
  return { text: line, heading: `:alarm_clock: ${line}`, blocks: [] };
}

export function drawOutcome(rendering: RenderContext, escalation: Escalation): Drawing {
  const { ticketId, ticket } = rendering;
  const isApproved = escalation.kind === "approval" && escalation.decided?.decision.type === "approve";
  const people = escalation.announcedTo.map((id) => `<@${id}>`).join(" ");
  const line = `${people} ${refOf(ticketId)}: ${isApproved ? "here is what came of the approval" : "there is a decision"}.`;
  return {
    text: line,
    heading: `:bell: ${people} ${outcomeOf(rendering, escalation)}`,
    blocks: isApproved ? actionsBlocks(actionsUnder(ticket, escalation)) : [],
  };
}

export function drawIncidentNotice({ ticket }: RenderContext, { id, isOver }: Membership): Drawing {
  const ref = incidentRef(id);
  const words = isOver ? `${ref} is over, and the card has a new draft.` : `The reply for ${ref} is ready on the card.`;
  const line = `<@${ticket.author}> ${words}`;
  return { text: line, heading: `:bell: ${line}`, blocks: [] };
}

export function drawPointer({ ticketId, ticket, slack }: RenderContext): Drawing {
  const ref = refOf(ticketId);
  const link = threadLink(cardThreadOf(ticket), slack.identity, ref);
  return {
    text: `This is already ${ref}.`,
    heading: `This is already ${link}, and the work goes on in its thread.`,
    blocks: [],
  };
}

/** It holds none of the reply's words, so erasure has nothing to take from it. */
export function drawOffer({ ticketId, slack }: RenderContext): Drawing {
  const words = `An agent has answered ${refOf(ticketId)} in the helpdesk. Saved as an article, that could answer the next one.`;
  const line = [...slack.approvers.mentions("first"), words].join(" ");
  const save = button(CARD_BUTTONS.saveArticle, "Save as an article…", String(ticketId));
  return { text: line, heading: `:bulb: ${line}`, blocks: buttonRow([save]) };
}
