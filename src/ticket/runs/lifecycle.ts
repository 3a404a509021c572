import { madeProgress } from "../budget/index.ts";
import type { Changes } from "../changes.ts";
import type { RunCommand } from "../commands.ts";
import { endAsNoRequest, mayBeNoRequest, NON_REQUEST_WORDS } from "../intake/index.ts";
import { isAside } from "../lookups.ts";
import { answerAgent, askAgent, markReceived } from "../peer-questions/index.ts";
import {
  advance,
  continuePlan,
  delegateFrom,
  orderRework,
  planFault,
  plannedTasks,
  startPlan,
  stopChildren,
} from "../plans/index.ts";
import { finishAside } from "../replies/index.ts";
import type { Ticket } from "../state.ts";
import type { RunOutcome } from "./events.ts";
import { park } from "./parking.ts";
import { heldRun, type Run, type RunResult, runnable } from "./run.ts";

/** After this many tries, a run that cannot reach its model goes to the rules engine, and any other to a person. */
const MAX_CLAIMS = 6;

export function claimRun(changes: Changes, runId: string): void {
  const run = runnable(changes.ticket).find(({ id }) => id === runId);
  if (!run) return;
  if (run.claims >= MAX_CLAIMS) {
    if (!run.setback?.isOutage) {
      const reason = `${run.setback?.reason ?? "its worker stopped"} (tried ${MAX_CLAIMS} times).`;
      finish(changes, run, { kind: "failed", reason, outside: true });
      return;
    }
    // The worker died during the last try, before it could give up on the model.
    restart(changes, run, run.setback.reason);
  }
  changes.add({ type: "RunClaimed", runId, attempt: run.attempt + 1 });
}

/** What a run asks for as it works. Only its latest attempt may write. */
export function applyRunCommand(changes: Changes, command: RunCommand): void {
  const run = heldRun(changes.ticket, command);
  if (!run) return;

  switch (command.type) {
    case "ReleaseRun":
      release(changes, run, command);
      return;
    case "FinishRun":
      finish(changes, run, command.outcome);
      return;
    case "ReceiveMessages":
      markReceived(changes, run, command.requestIds);
      return;
    case "Delegate":
      delegateFrom(changes, run, command);
      break;
    case "AskAgent":
      askAgent(changes, run, command);
      break;
    case "AnswerAgent":
      answerAgent(changes, run, command);
      break;
  }
  advance(changes);
}

function release(
  changes: Changes,
  run: Run,
  { reason, outage, isInterrupted }: RunCommand & { type: "ReleaseRun" },
): void {
  const cause = outage ? "outage" : isInterrupted ? "interruption" : undefined;
  if (outage === "lasting" || (outage === "passing" && run.claims >= MAX_CLAIMS)) restart(changes, run, reason);
  else changes.add({ type: "RunReleased", runId: run.id, reason, ...(cause && { cause }) });
}

function restart(changes: Changes, run: Run, reason: string): void {
  changes.add({ type: "RunRestarted", runId: run.id, reason });
  stopChildren(changes, run);
}

function finish(changes: Changes, run: Run, result: RunResult): void {
  if (isAside(run)) {
    finishAside(changes, run, result.kind === "asked" ? { kind: "failed", reason: "it may not wait." } : result);
    return;
  }
  if (result.kind === "asked") {
    park(changes, run, result.questions);
    advance(changes);
    return;
  }

  const refusal = whyRefused(changes.ticket, run, result);
  const outcome = refusal ? ({ kind: "failed", reason: refusal } as const) : result;
  changes.add({
    type: "RunFinished",
    runId: run.id,
    outcome,
    madeProgress: madeProgress(changes.ticket, run, outcome),
  });
  if (outcome.kind === "no_request") {
    endAsNoRequest(changes, outcome.what);
    return;
  }
  if (outcome.kind === "planned") {
    if (run.betweenWaves) continuePlan(changes, outcome.plan);
    else startPlan(changes, outcome.plan, outcome.customer);
    return;
  }

  if (outcome.kind === "failed") stopChildren(changes, run);
  if (outcome.kind === "reviewed") orderRework(changes, run, outcome);
  advance(changes);
}

/** A refused outcome fails its run. */
function whyRefused(ticket: Ticket, run: Run, outcome: RunOutcome): string | undefined {
  // The parts can still be joined by code, so nobody is asked for more budget.
  if (run.kind === "compose" && outcome.kind === "over_budget") return "the ticket has used its budget.";
  if (outcome.kind === "no_request" && !mayBeNoRequest(ticket))
    return `it took this for ${NON_REQUEST_WORDS[outcome.what]}, though it is known to be a ticket.`;
  const fault = outcome.kind === "planned" && planFault(outcome.plan, ticket, plannedTasks(ticket));
  return fault ? `its plan was refused. ${fault}` : undefined;
}
