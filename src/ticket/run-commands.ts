import { answerAgent, askAgent, receive } from "./asks.ts";
import type { RunCommand } from "./commands.ts";
import { delegateFrom } from "./delegation.ts";
import type { Draft } from "./draft.ts";
import type { RunOutcome, RunResult } from "./events.ts";
import { stopChildren } from "./graph.ts";
import { MAX_CLAIMS } from "./limits.ts";
import { endAsNoRequest, mayBeNoRequest, NON_REQUEST_WORDS } from "./no-request.ts";
import { runnable } from "./owed.ts";
import { park } from "./parking.ts";
import { planFault } from "./plan.ts";
import { continuePlan, startPlan } from "./planning.ts";
import { orderRework } from "./review.ts";
import { heldRun, plannedTasks, type Run } from "./runs.ts";
import { advance } from "./schedule.ts";
import type { Ticket } from "./state.ts";
import { endCall, startCall } from "./tool-calls.ts";

export function claimRun(draft: Draft, runId: string): void {
  const run = runnable(draft.ticket).find(({ id }) => id === runId);
  if (!run) return;
  if (run.claims < MAX_CLAIMS) {
    draft.add({ type: "RunClaimed", runId, attempt: run.attempt + 1 });
    return;
  }

  const reason = `${run.setback ?? "its worker stopped"} (tried ${MAX_CLAIMS} times).`;
  finish(draft, run, { kind: "failed", reason, outside: true });
}

/** What a run asks for as it works. Only its latest attempt is heard. */
export function heedRun(draft: Draft, command: RunCommand): void {
  if (command.type === "EndToolCall") endCall(draft, command.escalationId, command.result);
  const run = heldRun(draft.ticket, command);
  if (!run) return;

  switch (command.type) {
    case "ReleaseRun":
      release(draft, run, command);
      return;
    case "FinishRun":
      finish(draft, run, command.outcome);
      return;
    case "ReceiveMessages":
      receive(draft, run, command.requestIds);
      return;
    case "StartToolCall":
      startCall(draft, run, command.call);
      return;
    case "Delegate":
      delegateFrom(draft, run, command);
      break;
    case "AskAgent":
      askAgent(draft, run, command);
      break;
    case "AnswerAgent":
      answerAgent(draft, run, command);
      break;
  }
  advance(draft);
}

function release(draft: Draft, run: Run, { reason, outage }: RunCommand & { type: "ReleaseRun" }): void {
  const givesUp = outage === "lasting" || (outage === "passing" && run.claims >= MAX_CLAIMS);
  draft.add({ type: givesUp ? "RunRestarted" : "RunReleased", runId: run.id, reason });
  if (givesUp) stopChildren(draft, run);
}

function finish(draft: Draft, run: Run, result: RunResult): void {
  if (result.kind === "asked") {
    park(draft, run, result.questions);
    advance(draft);
    return;
  }

  const refusal = whyRefused(draft.ticket, result);
  const outcome = refusal ? ({ kind: "failed", reason: refusal } as const) : result;
  draft.add({ type: "RunFinished", runId: run.id, outcome });
  if (outcome.kind === "no_request") {
    endAsNoRequest(draft, outcome.what);
    return;
  }
  if (outcome.kind === "planned") {
    if (run.betweenWaves) continuePlan(draft, outcome.plan);
    else startPlan(draft, outcome.plan, outcome.customer);
    return;
  }

  if (outcome.kind === "failed") stopChildren(draft, run);
  if (outcome.kind === "reviewed") orderRework(draft, run, outcome);
  advance(draft);
}

/** A refused outcome fails its run, so a person gets the ticket. */
function whyRefused(ticket: Ticket, outcome: RunOutcome): string | undefined {
  if (outcome.kind === "no_request" && !mayBeNoRequest(ticket))
    return `it took this for ${NON_REQUEST_WORDS[outcome.what]}, though it is known to be a ticket.`;
  const fault = outcome.kind === "planned" && planFault(outcome.plan, ticket, plannedTasks(ticket));
  return fault ? `its plan was refused. ${fault}` : undefined;
}
