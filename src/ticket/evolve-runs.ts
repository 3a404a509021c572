import { boardOf, countNewFacts } from "./board.ts";
import type { Recorded, RunEvent, RunOutcome } from "./events.ts";
import { isDelegation, type Run, type Ticket, wholeText } from "./state.ts";

export function runChanges(ticket: Ticket, event: Recorded<RunEvent>): Partial<Ticket> {
  if (event.type === "RunQueued") {
    const run = queuedRun(event, ticket.round);
    return { runs: [...ticket.runs, run], ...(isDelegation(run) && { denied: null }) };
  }

  const run = ticket.runs.find(({ id }) => id === event.runId);
  if (!run) throw new Error(`${event.type} names a run that was never queued.`);
  const changed = (change: Partial<Run>): Partial<Ticket> => ({
    runs: ticket.runs.map((other) => (other === run ? { ...run, ...change } : other)),
  });
  const stopped = (change: Partial<Run>): Partial<Ticket> => ({
    ...changed({ ...change, claimedAt: null }),
    worked: run.claimedAt ? [...ticket.worked, [Date.parse(run.claimedAt), Date.parse(event.at)]] : ticket.worked,
  });

  switch (event.type) {
    case "RunClaimed":
      return changed({ status: "running", attempt: event.attempt, claims: run.claims + 1, claimedAt: event.at });
    case "RunReleased":
      return stopped({ status: "queued", setback: event.reason });
    case "RunParked":
      return stopped({ status: "parked", waits: [...run.waits, ...event.waits] });
    case "RunResumed":
      return changed({ status: "queued", claims: 0, setback: null, outcome: null, finishedAt: null });
    case "RunFinished":
      return {
        ...stopped({ status: "finished", outcome: event.outcome, finishedAt: event.at }),
        ...learned(ticket, run, event.outcome),
      };
    case "RunWithdrawn":
      // Its worker may have died long ago, so the time since its claim is not known to be work.
      return changed({ status: "withdrawn", claimedAt: null });
  }
}

function queuedRun({ runId: id, agent, prompt, replaces }: RunEvent & { type: "RunQueued" }, round: number): Run {
  const untouched = { attempt: 0, claims: 0, claimedAt: null, setback: null, outcome: null, finishedAt: null };
  return { id, agent, prompt, replaces, round, status: "queued", waits: [], overruledOn: [], ...untouched };
}

function learned(ticket: Ticket, run: Run, outcome: RunOutcome): Partial<Ticket> {
  if (outcome.kind === "planned") return { triaged: wholeText(ticket) };
  if (!isDelegation(run) || outcome.kind === "over_budget") return {};

  const progressed = outcome.kind === "reported" && countNewFacts(boardOf(ticket), outcome.report.facts) > 0;
  return { emptyInARow: progressed ? 0 : ticket.emptyInARow + 1 };
}
