import { isSameData } from "../../common/same-data.ts";
import { isProposal } from "../actions/index.ts";
import type { Changes } from "../changes.ts";
import { type CustomerMatch, customerChosenBy, isConfirmation } from "../intake/index.ts";
import { isDelegation } from "../lookups.ts";
import type { Run } from "../runs/index.ts";
import type { Ticket } from "../state.ts";
import { childrenOf, declined, plannedRuns } from "./graph.ts";
import { invalidate } from "./invalidate.ts";
import type { Task } from "./plan.ts";
import { advance, delegate, LOOKING_AGAIN } from "./schedule.ts";

/** Work to do again. `tasks` are new delegations, and `undone` had only used their results. */
export interface Redoing {
  tasks: Task[];
  undone: Run[];
}

/** Records a change of customer, and gives the work that was done for another account or none. */
export function identifyCustomer(
  changes: Changes,
  found: CustomerMatch,
  spare: (run: Run) => boolean = () => false,
): Redoing {
  const nothing = { tasks: [], undone: [] };
  const { customer: known } = changes.ticket;
  if (keepsKnownCustomer(changes.ticket, found) || isSameData(known, found)) return nothing;

  changes.add({ type: "CustomerIdentified", customer: found });
  if (known?.status === "found" && found.status === "found" && known.customer.id === found.customer.id) {
    // The findings hold, but a question about the account has had its answer.
    if (!found.guessedFrom) changes.withdrawEscalations(isConfirmation, "The account is now known.");
    return nothing;
  }
  if (known?.status !== "found" && found.status !== "found" && found.status !== "several") return nothing;

  changes.withdrawEscalations(isProposal, "The customer has changed.");

  const stale = plannedRuns(changes.ticket).filter(
    (run) => isDelegation(run) && run.status !== "blocked" && !declined(run) && !spare(run),
  );
  // Withdrawn now, whatever the budget says next: another account's findings must never stand.
  const undone = invalidate(changes, (run) => stale.includes(run), LOOKING_AGAIN);
  return { tasks: stale.map(({ task }) => ({ ...task, alongside: true })), undone };
}

/** A new lookup does not replace the known customer when it failed, or when a person has already settled the matter. */
function keepsKnownCustomer({ customer: known, escalations, followUps }: Ticket, found: CustomerMatch): boolean {
  const ids = idsOf(found);
  const isGuess = "guessedFrom" in found;
  switch (known?.status) {
    case "found": {
      if (found.status === "lookup_failed") return true;
      if (!ids.includes(known.customer.id) || known.guessedFrom) return false;
      if (found.status === "found") return known.confirmed === true;
      // Their choice holds until a later reply names another account.
      const since = followUps.find(({ ts }) => "namedIn" in found && ts === found.namedIn)?.at ?? "";
      return escalations.some(({ kind, decided }) => kind === "question" && decided && decided.at >= since);
    }
    case "ruled_out":
      return found.status === "lookup_failed" || (isGuess && found.status === "found" && ids.includes(known.id));
    // An open question keeps its choices, though the records that describe them have moved on.
    case "several":
      return "guessedFrom" in known === isGuess && idsOf(known).join() === ids.join();
    default:
      return false;
  }
}

function idsOf(match: CustomerMatch): string[] {
  if (match.status === "several") return match.candidates.map(({ id }) => id).toSorted();
  return match.status === "found" ? [match.customer.id] : [];
}

/** Goes on after a person has answered a question. If the answer names another account, work on the wrong one is redone. */
export function takeAnswer(changes: Changes, escalationId: string, answer: string): void {
  const { ticket } = changes;
  const settled = customerChosenBy(ticket, escalationId, answer);
  if (!settled) {
    advance(changes);
    return;
  }

  const asked = (run: Run): boolean =>
    run.status === "parked" &&
    (run.waits.some((wait) => wait.escalationId === escalationId) || childrenOf(ticket, run).some(asked));
  // A run that asked which account had read none. One that waited for a confirmation had read the wrong one.
  const { tasks, undone } = identifyCustomer(changes, settled, settled.status === "found" ? asked : undefined);
  if (tasks.length > 0) changes.add({ type: "RoundStarted" });
  delegate(changes, tasks, undone);
}
