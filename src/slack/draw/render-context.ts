import type { KnownBlock } from "@slack/types";
import { GUESS_WORDS } from "../../ticket/customer.ts";
import type { Ticket } from "../../ticket/state.ts";
import type { Usage } from "../../ticket/usage.ts";
import { clipped } from "../../ticket/words.ts";
import type { Approvers } from "../approvers.ts";
import type { Identity } from "../identity.ts";
import { forwardedAuthor } from "../message-text.ts";
import { escaped } from "../mrkdwn.ts";

/** All that a message or a form is drawn from. */
export interface Scene {
  ticketId: number;
  ticket: Ticket;
  usage: Usage;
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

export function threadLink({ slack }: Ticket, { url }: Identity, text: string): string {
  return slack ? `<${url}archives/${slack.channel}/p${slack.ts.replace(".", "")}|${text}>` : text;
}
