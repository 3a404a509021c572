import { checkDeadlines } from "./actions/index.ts";
import { deadlinesOf } from "./escalations/index.ts";
import { openEscalations } from "./lookups.ts";
import { waitDeadlines } from "./peer-questions/index.ts";
import type { Ticket } from "./state.ts";

/** When the ticket next needs a `Tick`, in epoch milliseconds. */
export function nextDeadline(ticket: Ticket): number | undefined {
  const forPeople = openEscalations(ticket).flatMap((escalation) => deadlinesOf(escalation, ticket));
  const times = [...forPeople, ...waitDeadlines(ticket), ...checkDeadlines(ticket)].map(({ at }) => at);
  return times.length > 0 ? Math.min(...times) : undefined;
}
