import { isProposal, remedyOf, withdrawUnstartedRemedies } from "../actions/index.ts";
import type { Changes } from "../changes.ts";
import type { EscalationOf } from "../escalations/index.ts";
import { rulesOf } from "../escalations/index.ts";
import type { Conflict } from "../facts/index.ts";
import { customerOf, restartTriage, revise, wholeText } from "../intake/index.ts";
import { currentRuns, hasFailed, openEscalations } from "../lookups.ts";
import type { Run } from "../runs/index.ts";
import { doubtsAbout } from "./doubts.ts";
import { declined, plannedRuns, rootOf } from "./graph.ts";
import { invalidate } from "./invalidate.ts";
import { taskFor } from "./plan.ts";
import { advance, delegate, LOOKING_AGAIN } from "./schedule.ts";

// What happens to the work when a person chooses a side, grants more, or sends the ticket to a specialist.

/** Work that was handed a fact which a person has now overruled is done again, whether or not it cited that fact. */
export function redoOverruledWork(changes: Changes, { about, sides }: Conflict, chosen: number): void {
  const { ticket } = changes;
  const losers = about === "fact" ? sides.flatMap(({ runIds }, side) => (side === chosen ? [] : runIds)) : [];
  const misled = currentRuns(ticket)
    .filter(
      ({ id, kind, uses }) =>
        kind === "task" && uses.some((used) => losers.includes(used)) && !sides[chosen]?.runIds.includes(id),
    )
    .map((run) => rootOf(ticket, run));
  const others = invalidate(changes, (run) => misled.includes(run), "A person overruled a fact that it was given.");
  delegate(changes, [], [...new Set(misled), ...others]);
}

/** Runs that the budget stopped go on from their checkpoints. */
export function grantMore(changes: Changes, { cause: limit }: EscalationOf<"budget">, amount: number): void {
  changes.add({ type: "LimitRaised", limit, to: changes.ticket.limits[limit] + amount });
  for (const { id, outcome } of currentRuns(changes.ticket)) {
    if (outcome?.kind === "over_budget") changes.add({ type: "RunResumed", runId: id });
  }
  delegate(changes, limit === "delegations" ? (changes.ticket.denied?.tasks ?? []) : []);
}

/** The person has seen the doubts, so the runs that raised them are withdrawn, and so is the plan. */
export function redirectTo(changes: Changes, agent: string, hint: string): void {
  const { ticket } = changes;
  const doubtful = ticket.runs.filter(
    (run) => run.outcome?.kind === "planned" || (declined(run) && !run.parent) || doubtsAbout(run, ticket).length > 0,
  );
  // What was skipped has yet to be tried, so it is done again and not set aside.
  const skipped = currentRuns(ticket).filter(({ outcome }) => outcome?.kind === "skipped");
  const undone = [...skipped, ...invalidate(changes, (run) => doubtful.includes(run), LOOKING_AGAIN)];
  changes.add({ type: "RoundStarted" });
  delegate(changes, [taskFor(agent, `${wholeText(ticket)}\n\nA colleague's hint: ${hint}`)], undone);
}

/** Does again whatever failed, expired or lapsed. False when nothing did. */
export function tryAgain(changes: Changes): boolean {
  const { ticket } = changes;
  const causes = openEscalations(ticket).map(({ cause }) => cause);
  const last = ticket.escalations.findLast(isProposal);
  const lapsed = (run: Run): boolean => causes.includes("lapsed") && last?.runIds.includes(run.id) === true;
  const again = plannedRuns(ticket).filter((run) => hasFailed(run) || lapsed(run));
  const needsTriage =
    causes.includes("over_rate") || currentRuns(ticket).some((run) => run.kind === "triage" && hasFailed(run));
  if (!needsTriage && again.length === 0 && !causes.includes("expired") && !causes.includes("lapsed")) return false;

  revise(changes);
  changes.withdrawEscalations((open) => rulesOf(open).endsWithNewProposal, LOOKING_AGAIN);
  askAgainForPerson(changes);
  if (needsTriage) restartTriage(changes, LOOKING_AGAIN);
  const users = invalidate(changes, (run) => again.includes(run), LOOKING_AGAIN);
  delegate(changes, [], [...again.filter(({ automatic }) => !automatic), ...users]);
  return true;
}

/** Something has come that the approver had not seen. What they approved is asked for again, unless it has started. */
export function askApproversAgain(changes: Changes): void {
  withdrawUnstartedRemedies(changes);
  if (!changes.events.some((event) => event.type === "RemedyEnded" && event.ending === "withdrawn")) return;
  if (!changes.events.some(({ type }) => type === "TicketTakenOver")) askAgainForPerson(changes);
  advance(changes);
}

/** A specialist's proposal is asked about again when the work concludes. A person's has no run behind it, so it is repeated here. */
function askAgainForPerson(changes: Changes): void {
  const { ticket } = changes;
  const last = ticket.escalations.findLast(isProposal);
  const isUndone = last && (last.status === "expired" || remedyOf(ticket, last.id)?.ending === "withdrawn");
  if (!last?.proposedBy || !isUndone || customerOf(ticket)?.id !== last.customerId) return;

  const { kind, cause, reason, actions, facts, background, runIds, proposedBy, customerId } = last;
  changes.escalate({ kind, cause, reason, actions, facts, background, runIds, proposedBy, customerId });
}
