import type { KnownBlock } from "@slack/types";
import { oneLine } from "../../common/words.ts";
import type { Delivery } from "../../ticket/delivery/index.ts";
import { cardThreadOf } from "../../ticket/delivery/index.ts";
import type { Escalation } from "../../ticket/escalations/index.ts";
import { statusOf, type Ticket } from "../../ticket/state.ts";
import { refOf } from "../../ticket/views/index.ts";
import { repliesBlocks } from "./approval.ts";
import { blockquote, context, section } from "./blocks.ts";
import { drawCard } from "./card.ts";
import { ASKING, askBlocks, decisionButtons, evidenceBlocks, outcomeOf } from "./escalation.ts";
import {
  addressees,
  drawAlert,
  drawIncidentNotice,
  drawNudge,
  drawOffer,
  drawOutcome,
  drawPointer,
} from "./notices.ts";
import { customerSuffix, type Drawing, type RenderContext, threadLink } from "./render-context.ts";
import { drawResponse } from "./response.ts";

const EXCERPT_LENGTH = 300;

export interface Content {
  text: string;
  blocks: KnownBlock[];
}

/** `plain` is for when Slack refuses `full`. `key` finds the message again after a post whose response was lost. */
export interface Message {
  key: string;
  full: Content;
  plain: Content;
  /** It only takes the place of words that must go, so it is never posted anew, and is safe in any channel. */
  blank?: boolean;
}

export function messageFor(delivery: Delivery, rendering: RenderContext): Message {
  const ref = refOf(rendering.ticketId);
  const key = `${ref}-${delivery.key}`;
  const blank = isBlank(delivery, rendering.ticket);
  const erased = `${ref} was erased.`;
  const { text, heading, blocks } = blank ? { text: erased, heading: erased, blocks: [] } : draw(delivery, rendering);
  // Slack wants a block's id to be new on each update.
  const top = { ...section(heading), block_id: `${key}:${delivery.edition}` };
  const apology = section(`Slack refused the full message. Read it with \`backline show ${ref}\`.`);
  return {
    key,
    blank,
    full: { text, blocks: [top, ...blocks] },
    plain: { text, blocks: [top, apology, ...blocks.filter(({ type }) => type === "actions")] },
  };
}

/** Money that is still to be settled is still shown, from the tombstone. */
function isBlank(delivery: Delivery, ticket: Ticket): boolean {
  if (!ticket.erased) return false;
  if (delivery.shows === "card") return !["working", "escalated"].includes(statusOf(ticket));
  return !("escalation" in delivery) || delivery.escalation.status !== "open";
}

function draw(delivery: Delivery, rendering: RenderContext): Drawing {
  switch (delivery.shows) {
    case "card":
      return drawCard(rendering);
    case "escalation":
      return drawEscalation(rendering, delivery.escalation, delivery.threadTs === undefined);
    case "response":
      return drawResponse(rendering, delivery.response);
    case "outcome":
      return drawOutcome(rendering, delivery.escalation);
    case "alert":
      return drawAlert(rendering, delivery.escalation);
    case "reminder":
    case "backup":
      return drawNudge(rendering, delivery.escalation, delivery.shows);
    case "pointer":
      return drawPointer(rendering);
    case "incident":
      return drawIncidentNotice(rendering, delivery.incident);
    case "offer":
      return drawOffer(rendering);
  }
}

function drawEscalation(rendering: RenderContext, escalation: Escalation, awayFromThread: boolean): Drawing {
  const { ticketId, ticket, slack } = rendering;
  const ref = refOf(ticketId);
  const { icon, words } = ASKING[escalation.kind];
  const open = escalation.status === "open";
  // A deleted post's words go from here too.
  const excerpt =
    awayFromThread && ticket.cancellation === null ? [section(blockquote(oneLine(ticket.text, EXCERPT_LENGTH)))] : [];

  const mentions = open ? addressees(rendering, escalation, "first") : [];
  const unapprovable =
    open && escalation.kind === "approval" && addressees(rendering, escalation, "first").length === 0;
  const notes = [
    awayFromThread ? threadLink(cardThreadOf(ticket), slack.identity, `Open ${ref}`) : ref,
    unapprovable && "Nobody can approve this yet: add another approver for this amount to backline.yaml",
    ticket.sampleRecords && "Sample records, not real accounts",
  ];
  return {
    text: open ? [`${ref}: ${words}`, ...mentions].join(" ") : `${ref}: no longer waiting`,
    heading: open
      ? [`${icon} *${words}*${customerSuffix(ticket)}`, mentions.length > 0 && `for ${mentions.join(" ")}`]
          .filter(Boolean)
          .join(" · ")
      : outcomeOf(rendering, escalation),
    blocks: [
      ...askBlocks(rendering, escalation),
      ...repliesBlocks(ticket, escalation, "message"),
      ...decisionButtons(rendering, escalation),
      ...excerpt,
      ...(open ? evidenceBlocks(rendering, escalation, "message") : []),
      context(notes.filter(Boolean).join(" · ")),
    ],
  };
}
