import type { Changes } from "../changes.ts";
import type { RemedyCommand } from "../commands.ts";
import type { Fact } from "../facts/index.ts";
import { hasUnreadReply, isUnfinished } from "../lookups.ts";
import { ERASED, type Ticket } from "../state.ts";
import { type Action, kindOf } from "./action.ts";
import {
  type Approval,
  type Approving,
  approvedActions,
  hasStarted,
  isAwaitedByRun,
  isUnderWay,
  remedyOf,
} from "./approvals.ts";
import { highestLimits, type Tier } from "./authority.ts";
import type { RemedyEnding, StepResult } from "./events.ts";
import type { Remedy } from "./fold.ts";
import { troubleWith } from "./trouble.ts";

/** A remedy whose job keeps stopping goes to a person after this many tries. */
const MAX_ATTEMPTS = 6;

export function approve(changes: Changes, approval: Approval, decision: Approving, tiers: readonly Tier[]): void {
  const { id: escalationId, customerId } = approval;
  const actions = approvedActions(approval, decision);
  changes.add({ type: "RemedyApproved", escalationId, customerId, actions, upTo: highestLimits(tiers) });
}

/** Whether its job has something to do: a step to carry out, or a result to look up. */
export function isOwed(ticket: Ticket, remedy: Remedy): boolean {
  return mayGoOn(ticket, remedy) || remedy.steps.some(({ isCheckDue }) => isCheckDue);
}

/** It does not start while a reply is unread, since that may call it off. */
function mayGoOn(ticket: Ticket, remedy: Remedy): boolean {
  return isUnderWay(remedy) && (hasStarted(remedy) || !hasUnreadReply(ticket));
}

/** Records what the remedy's job has done. Only its latest attempt may write. */
export function applyRemedyCommand(changes: Changes, command: RemedyCommand): void {
  const { escalationId } = command;
  const remedy = remedyOf(changes.ticket, escalationId);
  if (!remedy || !mayGoOn(changes.ticket, remedy)) return;
  if (command.type === "ClaimRemedy") {
    claim(changes, remedy);
    return;
  }
  if (command.attempt !== remedy.attempt) return;

  switch (command.type) {
    case "StartAction":
      if (command.step === remedy.steps.findIndex(({ result }) => result === null))
        changes.add({ type: "ActionStarted", escalationId, step: command.step });
      return;
    case "EndAction":
      endStep(changes, remedy, command.step, command.result, command.facts);
      return;
    case "EndRemedy":
      end(changes, remedy, command.ending, command.earlierTicket);
      return;
  }
}

function claim(changes: Changes, remedy: Remedy): void {
  const { escalationId, attempt, steps } = remedy;
  const next = steps.findIndex(({ result }) => result === null);
  const step = steps[next];

  if (step?.started && !kindOf(step.action).mayBeResent) {
    endStep(changes, remedy, next, { status: "unknown", reason: "Its worker stopped before the result was recorded." });
  } else if (isNoLongerWanted(changes.ticket, remedy)) {
    end(changes, remedy, "withdrawn");
  } else if (attempt < MAX_ATTEMPTS) {
    changes.add({ type: "RemedyClaimed", escalationId, attempt: attempt + 1 });
  } else if (step?.started) {
    endStep(changes, remedy, next, { status: "unknown", reason: "the billing system never confirmed it" });
  } else {
    const reason = "the account or the thread was out of reach";
    endStep(changes, remedy, next, { status: "failed", reason });
  }
}

/** A run asked for it, and that run has since ended without it. */
function isNoLongerWanted({ runs }: Ticket, { escalationId, steps }: Remedy): boolean {
  const waits = runs.filter(isUnfinished).flatMap((run) => run.waits);
  return isAwaitedByRun(steps.map(({ action }) => action)) && !waits.some((wait) => wait.escalationId === escalationId);
}

/** The first step that fails ends the remedy. One that is pending holds back the rest until it has settled. */
export function endStep(changes: Changes, remedy: Remedy, step: number, result: StepResult, facts?: Fact[]): void {
  recordResult(changes, remedy, step, result, facts);
  if ("reason" in result || (result.status === "succeeded" && step === remedy.steps.length - 1))
    end(changes, remedy, "finished");
}

export function recordResult(changes: Changes, remedy: Remedy, step: number, given: StepResult, facts?: Fact[]): void {
  const { erased } = changes.ticket;
  const action = remedy.steps[step]?.action;
  const result = erased && action && kindOf(action).hasPrivateResult ? erasedResult(action, given) : given;
  changes.add({ type: "ActionEnded", escalationId: remedy.escalationId, step, result });
  if (facts && action && !erased) changes.add({ type: "RecordsReread", target: action.target, facts });
}

/** Leaves the remaining steps untried, which a person is then told. */
export function stopRemedy(changes: Changes, escalationId: string): void {
  const remedy = remedyOf(changes.ticket, escalationId);
  if (remedy?.ending === null) end(changes, remedy, "finished");
}

function end(changes: Changes, { escalationId }: Remedy, ending: RemedyEnding, earlierTicket?: string): void {
  changes.add({ type: "RemedyEnded", escalationId, ending });
  const ended = remedyOf(changes.ticket, escalationId);
  const trouble = ended && troubleWith(ended, changes.ticket, earlierTicket);
  if (trouble) changes.escalate({ kind: "handover", ...trouble });
}

/** An approval that has not started is withdrawn when the ticket changes. One that has started is finished. */
export function withdrawUnstartedRemedies(changes: Changes): void {
  for (const { escalationId, ending, steps } of changes.ticket.remedies) {
    if (ending !== null || steps.some(({ started }) => started)) continue;
    changes.add({ type: "RemedyEnded", escalationId, ending: "withdrawn" });
  }
}

/** What stays of a result when its ticket is erased. */
export function erasedResult(action: Action | undefined, result: StepResult): StepResult {
  if ("reason" in result) return { status: result.status, reason: ERASED };
  return { status: result.status, receipt: action && !kindOf(action).hasPrivateResult ? result.receipt : ERASED };
}
