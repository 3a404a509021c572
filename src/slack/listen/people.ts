import type { ViewOutput } from "@slack/bolt";
import type { Person } from "../../ticket/escalations/index.ts";
import { threadOf } from "../../ticket/intake/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import type { Slack } from "../delivery.ts";
import type { Values } from "../draw/forms.ts";
import { isColleague } from "../identity.ts";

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
export async function mayWorkOn(ticket: Ticket, user: SlackUser, { identity, sharing }: Slack): Promise<boolean> {
  const thread = threadOf(ticket);
  if (!thread) return false;
  if (user.team_id === identity.teamId) return true;
  return isColleague(user.team_id, identity, true) && sharing.isInternal(thread.channel);
}

export function valuesOf({ state }: ViewOutput): Values {
  const inputs = Object.entries(state.values).map(([name, actions]) => [name, actions[name]] as const);
  return Object.fromEntries(
    inputs.map(([name, input]) => [name, input?.selected_option?.value ?? (input?.value?.trim() || undefined)]),
  );
}
