import type { KnownBlock } from "@slack/types";
import { clipped } from "../../common/words.ts";
import type { PastAction } from "../../ticket/actions/index.ts";
import type { Usage } from "../../ticket/budget/index.ts";
import { GUESS_WORDS, type SlackThread } from "../../ticket/intake/index.ts";
import type { Ticket } from "../../ticket/state.ts";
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
  return `${accountSuffix(ticket)}${author ? ` · forwarded from ${escaped(author)}` : ""}`;
}

function accountSuffix({ customer }: Ticket): string {
  if (customer?.status !== "found") return "";
  const how = customer.guessedFrom ? ` (matched by ${GUESS_WORDS[customer.guessedFrom]})` : "";
  return ` · ${escaped(clipped(customer.customer.name, 100))}${how}`;
}

export function threadLink(thread: SlackThread | null, { url }: Identity, text: string): string {
  return thread ? `<${url}archives/${thread.channel}/p${thread.ts.replace(".", "")}|${text}>` : text;
}
