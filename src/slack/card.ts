import type { KnownBlock } from "@slack/types";
import { answerOf } from "../ticket/answer.ts";
import { conflictsOf } from "../ticket/board.ts";
import { delegations, isUnfinished, type Ticket } from "../ticket/state.ts";
import { describeUsage, type Usage } from "../ticket/usage.ts";
import { refOf } from "../ticket/view.ts";
import { clipped, listed } from "../ticket/words.ts";
import { blockquote, context, label, section, sections } from "./blocks.ts";
import { findingsBlocks } from "./findings.ts";
import { escaped } from "./mrkdwn.ts";

export const RESOLVE_BUTTON = "resolve_ticket";

const REASON_LENGTH = 1_000;
const DRAFT_LENGTH = 6_500;

export interface CardContent {
  /** For notifications. It holds only Backline's own words, because bare mentions in it can ping. */
  text: string;
  blocks: KnownBlock[];
}

/** `plain` is for when Slack refuses `full`. */
export interface Card {
  key: string;
  full: CardContent;
  plain: CardContent;
}

export function cardOf(ticketId: number, ticket: Ticket, usage: Usage): Card {
  const ref = refOf(ticketId);
  const { icon, words } = headline(ticket);
  const customer =
    ticket.customer?.status === "found" ? ` · ${escaped(clipped(ticket.customer.customer.name, 100))}` : "";
  // The id lets a post whose response was lost be found again. Slack wants it new on each update.
  const top = { ...section(`${icon} *${words}*${customer}`), block_id: `${ref}:${ticket.card.edition}` };
  const text = `${ref}: ${words}`;

  const body = bodyOf(ticketId, ticket);
  const readAll = `Read it all with \`backline show ${ref}\`.`;
  const notes = [
    ref,
    ...notesOn(ticket, usage),
    ...(JSON.stringify(body).includes('…"') ? [`Shortened. ${readAll}`] : []),
  ];
  return {
    key: ref,
    full: { text, blocks: [top, ...body, context(notes.join(" · "))] },
    plain: { text, blocks: [top, section(`Slack refused the full card. ${readAll}`), ...buttons(ticketId, ticket)] },
  };
}

function headline(ticket: Ticket): { icon: string; words: string } {
  switch (ticket.status) {
    case "working": {
      const busy = [
        ...new Set(
          delegations(ticket)
            .filter(isUnfinished)
            .map(({ agent }) => agent),
        ),
      ];
      return { icon: ":mag:", words: busy.length > 0 ? `Looking into this with ${listed(busy)}` : "Looking into this" };
    }
    case "answered":
      return { icon: ":white_check_mark:", words: ticket.engine === "rules" ? "Likely answer" : "Answered" };
    case "escalated":
      return { icon: ":raising_hand:", words: "Needs a person" };
    case "resolved":
      return { icon: ":ballot_box_with_check:", words: "Resolved" };
    case "cancelled":
      return { icon: ":no_entry_sign:", words: "Cancelled" };
  }
}

function bodyOf(ticketId: number, ticket: Ticket): KnownBlock[] {
  const { status, escalation, resolution, cancellation } = ticket;
  if (status === "working") return [];
  if (cancellation) return [section(escaped(cancellation))];
  if (resolution) return [section(`<@${resolution.by}> wrote:\n${blockquote(resolution.text)}`)];

  const answer = answerOf(ticket);
  return [
    ...(escalation ? [section(escaped(escalation.reason), REASON_LENGTH)] : []),
    ...buttons(ticketId, ticket),
    ...findingsBlocks(answer, conflictsOf(ticket)),
    ...(answer.draft ? sections(`*Draft reply*\n${blockquote(answer.draft)}`, DRAFT_LENGTH) : []),
  ];
}

function buttons(ticketId: number, { status }: Ticket): KnownBlock[] {
  if (status !== "escalated") return [];
  const button = { action_id: RESOLVE_BUTTON, text: label("Resolve ticket"), value: String(ticketId) };
  return [{ type: "actions", elements: [{ type: "button", style: "primary", ...button }] }];
}

function notesOn({ status, engine, edited, sampleRecords }: Ticket, usage: Usage): string[] {
  if (status === "working") return [];

  const cost = `Cost: ${describeUsage(usage)}`;
  if (status !== "answered" && status !== "escalated") return [cost];
  return [
    cost,
    engine === "rules" && "No model wrote this: it was matched by search, so check that it fits",
    sampleRecords && "Sample records, not real accounts",
    edited && "The post was edited after Backline read it",
  ].filter((note) => note !== false);
}
