import { boardOf, countNewFacts } from "./board.ts";
import type { Event, Recorded, RunOutcome } from "./events.ts";
import { TRIAGE } from "./plan.ts";
import { isUnfinished, type Run, type Ticket } from "./state.ts";

/** Events that leave the card as it was. */
const UNSEEN: ReadonlySet<Event["type"]> = new Set([
  "FollowUpReceived",
  "RunClaimed",
  "RunReleased",
  "CardPostStarted",
  "CardShown",
  "CardWithheld",
]);

export function replay(events: readonly Recorded[], from?: Ticket): Ticket | undefined {
  return events.reduce(evolve, from);
}

/** Holds no policy, so an old journal replays the same under new rules. */
export function evolve(ticket: Ticket | undefined, event: Recorded): Ticket {
  if (event.type === "TicketOpened") return opened(event);
  if (!ticket) throw new Error(`A journal cannot start with ${event.type}.`);

  const next = { ...ticket, ...changes(ticket, event), position: ticket.position + 1 };
  return UNSEEN.has(event.type) ? next : { ...next, card: { ...next.card, edition: next.card.edition + 1 } };
}

function opened({ type: _, at, ...opening }: Recorded & { type: "TicketOpened" }): Ticket {
  return {
    ...opening,
    openedAt: at,
    position: 1,
    boardPosition: 0,
    status: "working",
    edited: false,
    followUps: [],
    customer: null,
    runs: [],
    emptyInARow: 0,
    worked: [],
    escalation: null,
    resolution: null,
    cancellation: null,
    card: { edition: 1, shown: 0, ts: null, postStarted: false },
  };
}

function changes(ticket: Ticket, event: Exclude<Recorded, { type: "TicketOpened" }>): Partial<Ticket> {
  const { card } = ticket;
  switch (event.type) {
    case "TicketEdited":
      return { text: event.text, edited: true };
    case "FollowUpReceived":
      return { followUps: [...ticket.followUps, { ts: event.ts, user: event.user, text: event.text }] };
    case "RunQueued":
      return { runs: [...ticket.runs, queuedRun(event)] };
    case "RunClaimed":
      return changeRun(ticket, event.runId, { status: "running", attempt: event.attempt, claimedAt: event.at });
    case "RunReleased":
      return stopRun(ticket, event, { status: "queued", setback: event.reason });
    case "RunFinished":
      return {
        ...stopRun(ticket, event, { status: "finished", outcome: event.outcome, finishedAt: event.at }),
        ...learned(ticket, event.runId, event.outcome),
      };
    case "DelegationDenied":
      return {};
    case "TicketAnswered":
      return { status: "answered" };
    case "EscalationOpened":
      return { status: "escalated", escalation: { kind: event.kind, cause: event.cause, reason: event.reason } };
    case "TicketResolved":
      return { status: "resolved", resolution: { by: event.by, text: event.resolution } };
    case "TicketCancelled":
      return {
        status: "cancelled",
        cancellation: event.reason,
        runs: ticket.runs.map((run) => (isUnfinished(run) ? { ...run, status: "withdrawn" } : run)),
      };
    case "CardPostStarted":
      return { card: { ...card, postStarted: true } };
    case "CardShown":
      return { card: { ...card, ts: event.ts, postStarted: false, shown: event.edition } };
    case "CardWithheld":
      return { card: { ...card, shown: event.edition } };
  }
}

function queuedRun({ runId, agent, prompt, replaces }: Event & { type: "RunQueued" }): Run {
  const untouched = { attempt: 0, claimedAt: null, setback: null, outcome: null, finishedAt: null };
  return { id: runId, agent, prompt, replaces, status: "queued", ...untouched };
}

function changeRun({ runs }: Ticket, runId: string, change: Partial<Run>): Pick<Ticket, "runs"> {
  return { runs: runs.map((run) => (run.id === runId ? { ...run, ...change } : run)) };
}

function stopRun(ticket: Ticket, { runId, at }: { runId: string; at: string }, change: Partial<Run>): Partial<Ticket> {
  const claimedAt = ticket.runs.find(({ id }) => id === runId)?.claimedAt;
  return {
    ...changeRun(ticket, runId, { ...change, claimedAt: null }),
    worked: claimedAt ? [...ticket.worked, [Date.parse(claimedAt), Date.parse(at)]] : ticket.worked,
  };
}

function learned(ticket: Ticket, runId: string, outcome: RunOutcome): Partial<Ticket> {
  if (outcome.kind === "planned") return { customer: outcome.customer };
  if (ticket.runs.find(({ id }) => id === runId)?.agent === TRIAGE) return {};
  if (outcome.kind !== "reported") return { emptyInARow: ticket.emptyInARow + 1 };

  const progressed = countNewFacts(boardOf(ticket), outcome.report.facts) > 0;
  return { emptyInARow: progressed ? 0 : ticket.emptyInARow + 1, boardPosition: ticket.position + 1 };
}
