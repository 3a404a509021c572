import type { KnownBlock } from "@slack/types";
import { HELPDESK_NAMES } from "../../../ticket/helpdesk/index.ts";
import type { Status, Ticket } from "../../../ticket/state.ts";
import { personsResolution, type RelatedTicket, refOf } from "../../../ticket/views/index.ts";
import type { Identity } from "../../identity.ts";
import { blockquote, context, section } from "../blocks.ts";
import { type RenderContext, threadLink } from "../render-context.ts";

const RESOLUTION_LENGTH = 1_500;

const STATUS_WORDS: Record<Status, string> = {
  working: "open",
  escalated: "open",
  answered: "answered",
  resolved: "resolved",
  cancelled: "cancelled",
};

function mention({ id, thread, openedAt }: RelatedTicket, identity: Identity, note: string): string {
  const day = `<!date^${Math.floor(Date.parse(openedAt) / 1_000)}^{date_short_pretty}|${openedAt.slice(0, 10)}>`;
  return `${threadLink(thread, identity, refOf(id))} (${day}, ${note})`;
}

function helpdeskName(by: string | null): string | undefined {
  return Object.entries(HELPDESK_NAMES).find(([system]) => system === by)?.[1];
}

/** It names nobody, since a mention would notify them of each new ticket that is like their old one. */
export function relatedBlocks({ related, slack: { identity } }: RenderContext): KnownBlock[] {
  const recent = (related?.recent ?? []).map((one) => mention(one, identity, STATUS_WORDS[one.status]));
  const similar = (related?.similar ?? []).map((one) =>
    mention(one, identity, `in ${helpdeskName(one.resolvedBy) ?? "Slack"}`),
  );
  const lines = [
    recent.length > 0 && `This customer's recent tickets: ${recent.join(" · ")}`,
    similar.length > 0 && `Similar, and resolved by a person: ${similar.join(" · ")}. Evidence shows how.`,
  ].filter(Boolean);
  return lines.length > 0 ? [context(lines.join("\n"))] : [];
}

/** For a form, which is drawn from the other ticket as it is now and is kept nowhere. */
export function resolutionBlocks(related: RelatedTicket, ticket: Ticket | undefined, identity: Identity): KnownBlock[] {
  const resolution = ticket && personsResolution(ticket);
  if (!resolution) return [];
  const helpdesk = helpdeskName(resolution.by);
  const heading = mention(related, identity, `by ${helpdesk ? `an agent in ${helpdesk}` : `<@${resolution.by}>`}`);
  return [
    section(`*How a similar ticket was resolved:* ${heading}\n${blockquote(resolution.text)}`, RESOLUTION_LENGTH),
  ];
}
