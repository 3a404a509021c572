import type { KnownBlock } from "@slack/types";
import { oneLine } from "../../common/words.ts";
import { authorityGap } from "../../ticket/actions/index.ts";
import type { Delivery } from "../../ticket/delivery/index.ts";
import type { Escalation } from "../../ticket/escalations/index.ts";
import { threadOf } from "../../ticket/intake/index.ts";
import { escalationsOfKind } from "../../ticket/lookups.ts";
import { statusOf, type Ticket } from "../../ticket/state.ts";
import { refOf } from "../../ticket/views/index.ts";
import { escaped } from "../mrkdwn.ts";
import { blockquote, context, section } from "./blocks.ts";
import { drawCard } from "./card.ts";
import { ASKING, askBlocks, decisionButtons, evidenceBlocks, outcomeOf } from "./escalation.ts";
import { customerSuffix, type Drawing, type RenderContext, threadLink } from "./render-context.ts";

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
  return delivery.shows === "card"
    ? !["working", "escalated"].includes(statusOf(ticket))
    : delivery.escalation.status !== "open";
}

function draw(delivery: Delivery, rendering: RenderContext): Drawing {
  if (delivery.shows === "card") return drawCard(rendering);
  if (delivery.shows === "escalation")
    return drawEscalation(rendering, delivery.escalation, delivery.threadTs === undefined);
  if (delivery.shows === "alert") return drawAlert(rendering, delivery.escalation);
  return drawNudge(rendering, delivery.escalation, delivery.shows);
}

/** Whom it is for: those who can approve it, or else whoever posted the ticket. */
function addressees(
  { ticket, slack, history }: RenderContext,
  escalation: Escalation,
  role: "first" | "backup",
): string[] {
  if (escalation.kind === "approval") {
    const asking = { approval: escalation, ticket, now: new Date(escalation.openedAt) };
    return slack.approvers.mentions(role, (id, controls) => !authorityGap(id, asking, { ...controls, history }));
  }
  if (role === "first" && ticket.author) return [`<@${ticket.author}>`];
  return slack.approvers.mentions("first");
}

function drawEscalation(rendering: RenderContext, escalation: Escalation, awayFromThread: boolean): Drawing {
  const { ticketId, ticket, slack } = rendering;
  const ref = refOf(ticketId);
  const { icon, words } = ASKING[escalation.kind];
  const open = escalation.status === "open";
  // A deleted post's words go from here too.
  const excerpt =
    awayFromThread && ticket.cancellation === null ? [section(blockquote(oneLine(ticket.text, EXCERPT_LENGTH)))] : [];

  // People are mentioned once, in the thread.
  const mentions = open && !awayFromThread ? addressees(rendering, escalation, "first") : [];
  const unapprovable =
    open && escalation.kind === "approval" && addressees(rendering, escalation, "first").length === 0;
  const notes = [
    awayFromThread ? threadLink(threadOf(ticket), slack.identity, `Open ${ref}`) : ref,
    open && escalation.kind === "question" && "Use the button: a reply does not answer this",
    unapprovable && "Nobody can approve this yet: add another approver for this amount to backline.yaml",
    ticket.sampleRecords && "Sample records, not real accounts",
  ];
  return {
    text: open ? [`${ref}: ${words}`, ...mentions].join(" ") : `${ref}: no longer waiting`,
    heading: open
      ? [`${icon} *${words}*${customerSuffix(ticket)}`, mentions.join(" ")].filter(Boolean).join(" · ")
      : outcomeOf(rendering, escalation),
    blocks: [
      ...askBlocks(rendering, escalation),
      ...decisionButtons(rendering, escalation),
      ...excerpt,
      ...(open ? evidenceBlocks(rendering, escalation, "message") : []),
      context(notes.filter(Boolean).join(" · ")),
    ],
  };
}

function drawAlert({ ticketId, ticket }: RenderContext, { reason }: Escalation): Drawing {
  const approver = escalationsOfKind(ticket, "approval").at(-1)?.decided?.by.id;
  const mentions = [...new Set([approver, ticket.author])].flatMap((id) => (id ? [`<@${id}>`] : []));
  const line = [...mentions, `${refOf(ticketId)} needs a person.`].join(" ");
  return { text: line, heading: `${ASKING.handover.icon} ${line}`, blocks: [section(escaped(reason))] };
}

function drawNudge(rendering: RenderContext, escalation: Escalation, step: "reminder" | "backup"): Drawing {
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
