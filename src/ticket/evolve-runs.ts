import { boardOf, countNewFacts } from "./board.ts";
import type { Recorded, RunEvent, RunOutcome } from "./events.ts";
import { isDelegation, type Run } from "./runs.ts";
import { reportsOf, type Ticket, wholeText } from "./state.ts";

export function runChanges(ticket: Ticket, event: Recorded<RunEvent>): Partial<Ticket> {
  if (event.type === "RunQueued") {
    const run = queuedRun(ticket, event);
    const fromPlan = isDelegation(run) && !run.parent && !run.redo;
    // A run is given its children's results, so it rests on them as they do on it.
    const runs = ticket.runs.map((one) =>
      one.id === run.parent?.runId ? { ...one, uses: [...one.uses, run.id] } : one,
    );
    return {
      runs: [...runs, run],
      ...(fromPlan && { denied: null }),
      ...(run.kind === "triage" && { editsBeforeTriage: ticket.edits }),
    };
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
    case "RunReady":
      return changed({ status: "queued", uses: [...run.uses, ...event.uses] });
    case "RunRewired":
      return changed({ task: { ...run.task, dependsOn: event.dependsOn, reviewOf: event.reviewOf } });
    case "DelegationRefused":
      return changed({ refusals: [...run.refusals, { callId: event.callId, reason: event.reason }] });
    case "RunClaimed":
      return changed({ status: "running", attempt: event.attempt, claims: run.claims + 1, claimedAt: event.at });
    case "RunReleased":
      return stopped({ status: "queued", setback: event.reason });
    case "RunRestarted":
      return stopped({ status: "queued", claims: 0, setback: null, fallback: event.reason });
    case "RunParked":
      return stopped({ status: "parked", waits: [...run.waits, ...event.waits] });
    case "RunResumed":
      return changed({ status: "queued", claims: 0, setback: null, outcome: null, finishedAt: null });
    case "RunFinished": {
      const { outcome, at: finishedAt } = event;
      const uses = outcome.kind === "skipped" ? [...run.uses, ...outcome.uses] : run.uses;
      return { ...stopped({ status: "finished", outcome, finishedAt, uses }), ...learned(ticket, run, outcome) };
    }
    case "RunWithdrawn":
      // Its worker may have died long ago, so the time since its claim is not known to be work.
      return changed({ status: "withdrawn", claimedAt: null });
  }
}

function queuedRun(ticket: Ticket, event: Recorded<RunEvent & { type: "RunQueued" }>): Run {
  const { type: _, at: __, runId: id, ...assignment } = event;
  const { agent, dependsOn, replaces } = assignment.task;
  return {
    ...assignment,
    id,
    agent,
    round: ticket.round,
    status: dependsOn.length > 0 ? "blocked" : "queued",
    // A run that takes over a declined task is given the whole board.
    uses: replaces ? reportsOf(ticket).flatMap(({ run, report }) => (report.facts.length > 0 ? [run.id] : [])) : [],
    attempt: 0,
    claims: 0,
    claimedAt: null,
    setback: null,
    // Once one run has given up on the model, the rest of the round does not wait to find out again.
    fallback: ticket.runs.find(({ round, fallback }) => round === ticket.round && fallback)?.fallback ?? null,
    waits: [],
    refusals: [],
    overruledOn: [],
    outcome: null,
    finishedAt: null,
  };
}

function learned(ticket: Ticket, run: Run, outcome: RunOutcome): Partial<Ticket> {
  if (outcome.kind === "planned") return { triaged: wholeText(ticket) };
  if (!isDelegation(run) || outcome.kind === "over_budget" || outcome.kind === "skipped") return {};

  const progressed = outcome.kind === "reported" && countNewFacts(boardOf(ticket), outcome.report.facts) > 0;
  return { emptyInARow: progressed ? 0 : ticket.emptyInARow + 1 };
}
