import type { Folds } from "../event-shape.ts";
import { wholeText } from "../intake/index.ts";
import { findRun, isDelegation } from "../lookups.ts";
import type { Ticket } from "../state.ts";
import type { Assignment, RunEvent } from "./events.ts";
import type { Run } from "./run.ts";

export interface RunsState {
  runs: Run[];
  /** The whole text as triage last read it. */
  triaged: string | null;
  /** What `edits` was when triage was last queued. */
  editsBeforeTriage: number;
  /** Delegations in a row, in the order that they finished, that made no progress. */
  emptyInARow: number;
  /** When some run was at work, as pairs of epoch milliseconds. */
  worked: [from: number, to: number][];
}

export const NO_RUNS: RunsState = { runs: [], triaged: null, editsBeforeTriage: 0, emptyInARow: 0, worked: [] };

export const runFolds: Folds<RunEvent> = {
  RunQueued(ticket, { type: _, at: __, runId: id, uses = [], fallback = null, ...assignment }) {
    const run: Run = { ...newRun(assignment), id, round: ticket.round, uses, fallback };
    const fromPlan = isDelegation(run) && !run.parent && !run.redo;
    // A run is given its children's results, so it is withdrawn with them.
    const runs = ticket.runs.map((one) => (one.id === run.parent?.runId ? { ...one, uses: [...one.uses, id] } : one));
    return {
      runs: [...runs, run],
      ...(fromPlan && { denied: null }),
      ...(run.kind === "triage" && { editsBeforeTriage: ticket.edits }),
    };
  },
  RunReady: (ticket, { runId, uses }) =>
    change(ticket, runId, (run) => ({ status: "queued", uses: [...run.uses, ...uses] })),
  RunRewired: (ticket, { runId, dependsOn, reviewOf }) =>
    change(ticket, runId, ({ task }) => ({ task: { ...task, dependsOn, reviewOf } })),
  DelegationRefused: (ticket, { runId, callId, reason }) =>
    change(ticket, runId, ({ refusals }) => ({ refusals: [...refusals, { callId, reason }] })),
  RunClaimed: (ticket, { runId, attempt, at }) =>
    change(ticket, runId, ({ claims }) => ({ status: "running", attempt, claims: claims + 1, claimedAt: at })),
  RunReleased(ticket, event) {
    const setback = { reason: event.reason, isOutage: event.cause === "outage" };
    // A worker that was told to stop has tried nothing that failed.
    return stop(ticket, event, (run) =>
      event.cause === "interruption"
        ? { status: "queued", claims: run.claims - 1, setback: run.setback ?? setback }
        : { status: "queued", setback },
    );
  },
  RunRestarted: (ticket, event) =>
    stop(ticket, event, () => ({ status: "queued", claims: 0, setback: null, fallback: event.reason })),
  RunParked: (ticket, event) =>
    stop(ticket, event, ({ waits }) => ({ status: "parked", waits: [...waits, ...event.waits] })),
  RunResumed: (ticket, { runId }) =>
    change(ticket, runId, () => ({ status: "queued", claims: 0, setback: null, outcome: null, finishedAt: null })),
  RunFinished(ticket, event) {
    const { outcome, madeProgress, at: finishedAt } = event;
    const causes = outcome.kind === "skipped" ? outcome.uses : [];
    return {
      ...stop(ticket, event, ({ uses }) => ({ status: "finished", outcome, finishedAt, uses: [...uses, ...causes] })),
      ...(outcome.kind === "planned" && { triaged: wholeText(ticket) }),
      ...(madeProgress !== undefined && { emptyInARow: madeProgress ? 0 : ticket.emptyInARow + 1 }),
    };
  },
  // Its worker may have died long ago, so the time since its claim is not counted as work.
  RunWithdrawn: (ticket, { runId }) => change(ticket, runId, () => ({ status: "withdrawn", claimedAt: null })),
};

function newRun(assignment: Assignment): Omit<Run, "id" | "round" | "uses" | "fallback"> {
  return {
    ...assignment,
    agent: assignment.task.agent,
    status: assignment.task.dependsOn.length > 0 ? "blocked" : "queued",
    attempt: 0,
    claims: 0,
    claimedAt: null,
    setback: null,
    waits: [],
    refusals: [],
    overruledOn: [],
    outcome: null,
    finishedAt: null,
  };
}

type RunChange = (was: Run) => Partial<Run>;

function change(ticket: Ticket, runId: string, changed: RunChange): Pick<Ticket, "runs"> {
  const run = findRun(ticket, runId);
  if (!run) throw new Error(`An event names ${runId}, which was never queued.`);
  return { runs: ticket.runs.map((other) => (other === run ? { ...run, ...changed(run) } : other)) };
}

/** Changes a run that its worker has let go, and adds the time since its claim to the ticket's working time. */
function stop(ticket: Ticket, { runId, at }: { runId: string; at: string }, changed: RunChange): Partial<RunsState> {
  const claimedAt = findRun(ticket, runId)?.claimedAt;
  return {
    ...change(ticket, runId, (run) => ({ ...changed(run), claimedAt: null })),
    worked: claimedAt ? [...ticket.worked, [Date.parse(claimedAt), Date.parse(at)]] : ticket.worked,
  };
}
