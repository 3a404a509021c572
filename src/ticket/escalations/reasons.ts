import { capitalised, counted, listed } from "../../common/words.ts";
import { formatMoney, isAwaitedByRun, money } from "../actions/index.ts";
import {
  type Denial,
  type GrantableLimit,
  type Limits,
  MAX_TICKET_CHARACTERS,
  THREAD_LIMITS,
  type ThreadLimit,
} from "../budget/index.ts";
import type { Conflict } from "../facts/index.ts";
import { specialistsOf } from "../lookups.ts";
import type { Ticket } from "../state.ts";
import type { NewEscalation } from "./events.ts";
import type { Escalation } from "./fold.ts";

export type Handover = NewEscalation & { kind: "handover" };

/** `about` is the data that the reason was written from. */
export function handover(cause: Handover["cause"], reason: string, ...about: unknown[]): Handover {
  return { kind: "handover", cause, reason, ...(about.length > 0 && { about: JSON.stringify(about) }) };
}

export function isSameEscalation(a: NewEscalation, b: NewEscalation): boolean {
  return a.cause === b.cause && a.about === b.about;
}

export function tooLong(characters: number): NewEscalation {
  const limit = MAX_TICKET_CHARACTERS.toLocaleString("en-US");
  return handover("too_long", `The ticket has ${counted(characters, "character")}, and Backline reads up to ${limit}.`);
}

export function overRate({ ticketsPerMinute }: Limits): NewEscalation {
  const limit = counted(ticketsPerMinute, "new ticket");
  return handover(
    "over_rate",
    `Backline reads up to ${limit} a minute, and this one came after that. To have it read, reply "try again".`,
  );
}

export function longThread(limit: ThreadLimit): NewEscalation {
  const most = `${THREAD_LIMITS[limit].toLocaleString("en-US")} ${limit}`;
  return handover(
    "long_thread",
    `Backline reads up to ${most} in a thread, so it has not read the latest here. To have it look again, post a new ticket.`,
  );
}

export function delegationDenied(ticket: Ticket, denial: Denial): NewEscalation {
  if (denial === "no_progress") {
    const [specialists, looks] = [specialistsOf(ticket), ticket.emptyInARow];
    const reason = `${capitalised(listed(specialists))} looked, and the last ${counted(looks, "look")} found nothing new.`;
    return handover(denial, reason, specialists, looks);
  }
  return limitReached("delegations", ticket.limits);
}

export function limitReached(limit: GrantableLimit, limits: Limits): NewEscalation {
  return { kind: "budget", cause: limit, reason: describeLimit(limit, limits), about: String(limits[limit]) };
}

function describeLimit(limit: GrantableLimit, limits: Limits): string {
  const dollars = (usd: number): string => formatMoney(money(usd, "usd"));
  switch (limit) {
    case "delegations":
      return `This needs more than the ${counted(limits.delegations, "specialist task")} allowed at a time.`;
    case "calls":
      return `The ticket has used the ${counted(limits.calls, "model call")} that it is allowed.`;
    case "ticketUsd":
      return `The next step could take the ticket past its ${dollars(limits.ticketUsd)} limit.`;
    case "dayUsd":
      return `The next step could take today's spend past its ${dollars(limits.dayUsd)} limit.`;
    case "minutes":
      return `The ticket has used the ${counted(limits.minutes, "minute")} of working time that it is allowed.`;
  }
}

export function disagreement(conflict: Conflict): NewEscalation {
  const reason = `The specialists disagree on ${conflict.subject}.`;
  return { kind: "conflict", cause: "conflict", reason, about: conflict.key, conflict };
}

/** What a person is told once nobody has answered in time. A run that asked a question just goes on without the answer. */
export function afterExpiry(expired: Escalation): Handover | undefined {
  if (expired.cause === "confirm_account") {
    return handover(
      "expired",
      "Nobody confirmed the account in time, so nothing was done. Reply here to be asked again.",
    );
  }
  if (expired.kind !== "approval") return undefined;
  if (isAwaitedByRun(expired.actions)) {
    const tools = listed(expired.actions.map(({ target }) => target));
    return handover("expired", `Nobody decided in time, so ${tools} was not called.`);
  }
  return handover("expired", "Nobody decided on the approval in time, so nothing was done. Reply here to ask again.");
}
