import type { KnownBlock } from "@slack/types";
import { clipped } from "../../common/words.ts";
import type { PastAction } from "../../ticket/actions/index.ts";
import type { Usage } from "../../ticket/budget/index.ts";
import { HELPDESK_NAMES } from "../../ticket/helpdesk/index.ts";
import { incidentRef } from "../../ticket/incidents/index.ts";
import { GUESS_WORDS, type SlackThread } from "../../ticket/intake/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import type { RelatedTickets } from "../../ticket/views/index.ts";
import type { Approvers } from "../approvers.ts";
import type { Identity } from "../identity.ts";
import { forwardedAuthor } from "../message-text.ts";
import { escaped } from "../mrkdwn.ts";

/** All that a message or a form is drawn from. */
export interface RenderContext {
  ticketId: number;
  ticket: Ticket;
  usage: Usage;
  /** What has been decided for the account on its other tickets. */
  history: readonly PastAction[];
  related?: RelatedTickets | undefined;
  paused?: boolean;
  slack: { identity: Identity; approvers: Approvers };
}

export interface Drawing {
  /** For notifications. It holds only Backline's own words, because bare mentions in it can ping. */
  text: string;
  /** The first block, which is all that is kept, with the buttons, should Slack refuse the rest. */
  heading: string;
  blocks: KnownBlock[];
}

/** Whom the ticket is about, and for a forward, who first wrote it. */
export function customerSuffix(ticket: Ticket): string {
  const author = ticket.cancellation === null && forwardedAuthor(ticket.text);
  return `${accountSuffix(ticket)}${helpdeskSuffix(ticket)}${author ? ` · forwarded from ${escaped(author)}` : ""}`;
}

function helpdeskSuffix({ helpdesk, conversation }: Ticket): string {
  if (!helpdesk) return "";
  return ` · <${escaped(helpdesk.url)}|${HELPDESK_NAMES[helpdesk.system]} #${escaped(conversation?.number ?? helpdesk.id)}>`;
}

function accountSuffix({ customer }: Ticket): string {
  if (customer?.status !== "found") return "";
  const how = customer.guessedFrom ? ` (matched by ${GUESS_WORDS[customer.guessedFrom]})` : "";
  return ` · ${escaped(clipped(customer.customer.name, 100))}${how}`;
}

export function threadUrl({ channel, ts }: SlackThread, { url }: Identity): string {
  return `${url}archives/${channel}/p${ts.replace(".", "")}`;
}

export function threadLink(thread: SlackThread | null, identity: Identity, text: string): string {
  return thread ? `<${threadUrl(thread, identity)}|${text}>` : text;
}

export function incidentSuffix({ ticket: { incident }, slack }: Pick<RenderContext, "ticket" | "slack">): string {
  return incident ? ` · ${threadLink(incident.thread, slack.identity, incidentRef(incident.id))}` : "";
}
