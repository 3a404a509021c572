import type { ViewOutput } from "@slack/bolt";
import { cardThreadOf } from "../../ticket/delivery/index.ts";
import type { Person } from "../../ticket/escalations/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import type { Slack } from "../delivery.ts";
import type { Values } from "../draw/form.ts";
import { isColleague } from "../identity.ts";
import type { Inbox } from "../inbox.ts";

/** As Slack names whoever pressed a button or sent a form. */
export interface SlackUser {
  id: string;
  name?: string;
  username?: string;
  team_id?: string;
}

export function personOf({ id, name, username }: SlackUser): Person {
  return { id, name: name ?? username ?? id };
}

/** A channel can be shared after a message was posted, and then outsiders can press its buttons. */
export async function mayWorkIn(channel: string, user: SlackUser, { identity, sharing }: Slack): Promise<boolean> {
  return user.team_id === identity.teamId || (isColleague(user.team_id, identity, true) && sharing.isInternal(channel));
}

export async function mayWorkOn(ticket: Ticket, user: SlackUser, slack: Slack): Promise<boolean> {
  const thread = cardThreadOf(ticket);
  return thread !== null && mayWorkIn(thread.channel, user, slack);
}

export function valuesOf({ state }: ViewOutput): Values {
  const inputs = Object.entries(state.values).map(([name, actions]) => [name, actions[name]] as const);
  return Object.fromEntries(
    inputs.map(([name, input]) => {
      const chosen = input?.selected_option?.value ?? input?.selected_options?.map(({ value }) => value).join();
      return [name, chosen ?? (input?.value?.trim() || undefined)];
    }),
  );
}

export const OUTSIDER = "Only people in this organisation can do this.";

/** The ticket that a button names, if this person may work on it. */
export async function ticketFor(
  user: SlackUser,
  ticketId: number,
  slack: Slack,
  inbox: Inbox,
): Promise<Ticket | undefined> {
  const ticket = Number.isSafeInteger(ticketId) ? await inbox.load(ticketId) : undefined;
  return ticket && (await mayWorkOn(ticket, user, slack)) ? ticket : undefined;
}
