import type { Ticket } from "../state.ts";
import type { GrantableLimit } from "./limits.ts";

/** Guards against a mistyped amount. */
const MAX_GRANT_MULTIPLE = 10;

/** What the grant form offers: as much again, for this ticket alone. */
export function usualGrant({ limits, denied }: Ticket, limit: GrantableLimit): number {
  if (limit === "delegations") return Math.max(limits.delegations, denied?.tasks.length ?? 0);
  return limit === "dayUsd" ? limits.ticketUsd : limits[limit];
}

export function grantFault(ticket: Ticket, limit: GrantableLimit, amount: number): string | undefined {
  const most = Math.max(1, MAX_GRANT_MULTIPLE * usualGrant(ticket, limit));
  const whole = limit === "calls" || limit === "delegations";
  if (amount > 0 && amount <= most && (!whole || Number.isInteger(amount))) return undefined;
  return `Give ${whole ? "a whole number" : "an amount"} above zero, up to ${most}.`;
}
