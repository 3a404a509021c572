import { ANOTHER_ACCOUNT, isConfirmation } from "./confirmation.ts";
import { type Customer, type CustomerMatch, picks } from "./customer.ts";
import type { Draft } from "./draft.ts";
import { findEscalation } from "./escalation.ts";
import { identifyCustomer } from "./planning.ts";
import { childrenOf, type Run } from "./runs.ts";
import { advance, delegate } from "./schedule.ts";
import type { Ticket } from "./state.ts";

/** An answer that is exactly one of the accounts that code found settles which is the customer's. */
export function takeAnswer(draft: Draft, escalationId: string, answer: string): void {
  const { ticket } = draft;
  const settled = settledBy(ticket, escalationId, answer);
  if (!settled) {
    advance(draft);
    return;
  }

  const asked = (run: Run): boolean =>
    run.status === "parked" &&
    (run.waits.some((wait) => wait.escalationId === escalationId) || childrenOf(ticket, run).some(asked));
  // A run that asked which account had read none. One that waited for a confirmation had read the wrong one.
  const { tasks, undone } = identifyCustomer(draft, settled, settled.status === "found" ? asked : undefined);
  if (tasks.length > 0) draft.add({ type: "RoundStarted" });
  delegate(draft, tasks, undone);
}

function settledBy(ticket: Ticket, escalationId: string, answer: string): CustomerMatch | undefined {
  const { customer: match } = ticket;
  const confirmed = ({ id, name }: Customer) => ({ status: "found", customer: { id, name }, confirmed: true }) as const;
  if (match?.status === "several") {
    const [chosen, ambiguous] = match.candidates.filter((candidate) => picks(answer, candidate));
    return chosen && !ambiguous ? confirmed(chosen) : undefined;
  }

  if (match?.status !== "found" || !match.guessedFrom) return undefined;
  if (!isConfirmation(findEscalation(ticket, escalationId))) return undefined;
  if (answer === ANOTHER_ACCOUNT) return { status: "ruled_out", id: match.customer.id };
  return picks(answer, match.customer) ? confirmed(match.customer) : undefined;
}
