import { accountChoice } from "./customer.ts";
import type { Draft } from "./draft.ts";
import { identifyCustomer } from "./planning.ts";
import { childrenOf, type Run } from "./runs.ts";
import { advance, delegate } from "./schedule.ts";

/** An answer that is exactly one of the accounts that code found settles which is the customer's. */
export function takeAnswer(draft: Draft, escalationId: string, answer: string): void {
  const { ticket } = draft;
  const candidates = ticket.customer?.status === "several" ? ticket.customer.candidates : [];
  const [chosen, ambiguous] = candidates.filter((candidate) => {
    return [accountChoice(candidate), candidate.name, candidate.id].some(
      (name) => name.toLowerCase() === answer.toLowerCase(),
    );
  });
  if (!chosen || ambiguous) {
    advance(draft);
    return;
  }

  const asked = (run: Run): boolean =>
    run.status === "parked" &&
    (run.waits.some((wait) => wait.escalationId === escalationId) || childrenOf(ticket, run).some(asked));
  const { tasks, undone } = identifyCustomer(draft, { status: "found", customer: chosen }, asked);
  if (tasks.length > 0) draft.add({ type: "RoundStarted" });
  delegate(draft, tasks, undone);
}
