import type { KnownBlock } from "@slack/types";
import { type Escalation, escalationsOfKind } from "../../ticket/escalation.ts";
import type { Post } from "../../ticket/posts.ts";
import { statusOf, type Ticket } from "../../ticket/state.ts";
import { refOf } from "../../ticket/view.ts";
import { oneLine } from "../../ticket/words.ts";
import { escaped } from "../mrkdwn.ts";
import { blockquote, context, section } from "./blocks.ts";
import { drawCard } from "./card.ts";
import { ASKING, askBlocks, decisionButtons, evidenceBlocks, outcomeOf } from "./escalation.ts";
import { customerSuffix, type Drawing, type Scene, threadLink } from "./render-context.ts";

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

export function messageFor(post: Post, scene: Scene): Message {
  const ref = refOf(scene.ticketId);
  const key = `${ref}-${post.key}`;
  const blank = isBlank(post, scene.ticket);
  const erased = `${ref} was erased.`;
  const { text, heading, blocks } = blank ? { text: erased, heading: erased, blocks: [] } : draw(post, scene);
  // Slack wants a block's id to be new on each update.
  const top = { ...section(heading), block_id: `${key}:${post.edition}` };
  const apology = section(`Slack refused the full message. Read it with \`backline show ${ref}\`.`);
  return {
    key,
    blank,
    full: { text, blocks: [top, ...blocks] },
    plain: { text, blocks: [top, apology, ...blocks.filter(({ type }) => type === "actions")] },
  };
}

/** Money that is still to be settled is still shown, from the tombstone. */
function isBlank(post: Post, ticket: Ticket): boolean {
  if (!ticket.erased) return false;
  return post.shows === "card"
    ? !["working", "escalated"].includes(statusOf(ticket))
    : post.escalation.status !== "open";
}

function draw(post: Post, scene: Scene): Drawing {
  if (post.shows === "card") return drawCard(scene);
  if (post.shows === "escalation") return drawEscalation(scene, post.escalation, post.threadTs === undefined);
  if (post.shows === "alert") return drawAlert(scene, post.escalation);
  return drawNudge(scene, post.escalation, post.shows);
}

/** Whom it is for: those who can approve it, or else whoever posted the ticket. */
function addressees({ ticket, slack }: Scene, escalation: Escalation, role: "first" | "backup"): string[] {
  if (escalation.kind === "approval") return slack.approvers.mentions(escalation.actions, role);
  if (role === "first" && ticket.author) return [`<@${ticket.author}>`];
  return slack.approvers.mentions([], "first");
}

function drawEscalation(scene: Scene, escalation: Escalation, awayFromThread: boolean): Drawing {
  const { ticketId, ticket, slack } = scene;
  const ref = refOf(ticketId);
  const { icon, words } = ASKING[escalation.kind];
  const open = escalation.status === "open";
  // A deleted post's words go from here too.
  const excerpt =
    awayFromThread && ticket.cancellation === null ? [section(blockquote(oneLine(ticket.text, EXCERPT_LENGTH)))] : [];

  // People are called once, in the thread.
  const called = open && !awayFromThread ? addressees(scene, escalation, "first") : [];
  const unapprovable = open && escalation.kind === "approval" && addressees(scene, escalation, "first").length === 0;
  const notes = [
    awayFromThread ? threadLink(ticket, slack.identity, `Open ${ref}`) : ref,
    open && escalation.kind === "question" && "Use the button: a reply does not answer this",
    unapprovable && "Nobody can approve this yet: add an approver for this amount to backline.yaml",
    ticket.sampleRecords && "Sample records, not real accounts",
  ];
  return {
    text: open ? [`${ref}: ${words}`, ...called].join(" ") : `${ref}: no longer waiting`,
    heading: open
      ? [`${icon} *${words}*${customerSuffix(ticket)}`, called.join(" ")].filter(Boolean).join(" · ")
      : outcomeOf(scene, escalation),
    blocks: [
      ...askBlocks(scene, escalation),
      ...decisionButtons(scene, escalation),
      ...excerpt,
      ...(open ? evidenceBlocks(scene, escalation, "message") : []),
      context(notes.filter(Boolean).join(" · ")),
    ],
  };
}

function drawAlert({ ticketId, ticket }: Scene, { reason }: Escalation): Drawing {
  const approver = escalationsOfKind(ticket, "approval").at(-1)?.decided?.by.id;
  const called = [...new Set([approver, ticket.author])].flatMap((id) => (id ? [`<@${id}>`] : []));
  const line = [...called, `${refOf(ticketId)} needs a person.`].join(" ");
  return { text: line, heading: `${ASKING.handover.icon} ${line}`, blocks: [section(escaped(reason))] };
}

function drawNudge(scene: Scene, escalation: Escalation, step: "reminder" | "backup"): Drawing {
  const ref = refOf(scene.ticketId);
  const called = addressees(scene, escalation, step === "backup" ? "backup" : "first");
  const wanted =
    escalation.kind === "approval" ? "an approval" : escalation.kind === "question" ? "an answer" : "a person";
  const words =
    step === "backup"
      ? `Nobody has got to ${ref}, which needs ${wanted}. Can you take it?`
      : `${ref} is still waiting for ${wanted}.`;
  const line = [...called, words].join(" ");
  return { text: line, heading: `:alarm_clock: ${line}`, blocks: [] };
}
