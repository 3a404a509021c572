import { isUnfinished, type Run, type Ticket } from "./state.ts";

export type Effect = { type: "run"; runId: string; agent: string } | { type: "card"; edition: number };

/** An effect is owed until its result is in the journal, which is why no outbox is needed. */
export function owed(ticket: Ticket): Effect[] {
  const runs = runnable(ticket).map(({ id, agent }): Effect => ({ type: "run", runId: id, agent }));
  return cardIsBehind(ticket) ? [{ type: "card", edition: ticket.card.edition }, ...runs] : runs;
}

/** Runs past the limit wait for an earlier one to finish. */
export function runnable({ runs, limits }: Ticket): Run[] {
  return runs.filter(isUnfinished).slice(0, limits.runsAtOnce);
}

export function cardIsBehind({ slack, card, status }: Ticket): boolean {
  const deletedUnseen = status === "cancelled" && card.ts === null && !card.postStarted;
  return slack !== null && card.shown < card.edition && !deletedUnseen;
}
