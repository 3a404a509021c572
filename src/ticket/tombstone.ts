import { Draft } from "./draft.ts";
import { awaitsSettling, type Need } from "./escalation.ts";
import type { Event, Recorded, StepResult } from "./events.ts";
import { firstPassOf } from "./first-pass.ts";
import { taskFor } from "./plan.ts";
import { withdrawUnstartedRemedies } from "./remedy.ts";
import type { Action } from "./report.ts";
import { ERASED, isClosed, statusOf, type Ticket } from "./state.ts";
import { rewordDecision } from "./typed.ts";
import type { Call } from "./usage.ts";

const REASON = "The ticket was erased.";
const TO_SETTLE =
  "This ticket was erased, but not all that was approved on it is known to be done. Look in the system concerned, and then resolve it.";

/**
 * The journal that takes an erased ticket's place, to be stored from the position after its last.
 * It is built from a list of what may stay, so an event or a field that is added later is erased by default.
 */
export function tombstoneOf(
  ticket: Ticket,
  journal: readonly Recorded[],
  calls: readonly Call[],
  now: Date,
): Recorded[] {
  const at = now.toISOString();
  const stopped = stop(ticket, now);
  const history = [...journal, ...stopped.events.map((event) => ({ ...event, at }))].flatMap((event) => {
    const bare = kept(event);
    return bare ? [{ ...bare, at: event.at }] : [];
  });
  const erased: Event = {
    type: "TicketErased",
    edition: stopped.ticket.edition + 1,
    firstPass: firstPassOf(journal, calls),
  };
  return [opening(ticket), ...history, { ...erased, at }];
}

/** A remedy that has begun goes on, and one that needs a person still asks for one. */
function stop(ticket: Ticket, now: Date): Draft {
  const draft = new Draft(ticket, now);
  if (!isClosed(ticket) && statusOf(ticket) !== "answered") draft.add({ type: "TicketCancelled", reason: REASON });
  draft.withdrawEscalations((escalation) => !awaitsSettling(escalation), REASON);
  withdrawUnstartedRemedies(draft);
  return draft;
}

function opening(ticket: Ticket): Recorded {
  const { name, slack, replyTs, author, engine, mode, shadowOf, team, policy, limits, deadlines } = ticket;
  const { escalationsChannel, sampleRecords, canAct, openedAt, position } = ticket;
  return {
    type: "TicketOpened",
    at: openedAt,
    startsAt: position + 1,
    text: ERASED,
    ...{ name, slack, replyTs, author, shadowOf, escalationsChannel },
    ...{ engine, mode, team, policy, limits, deadlines, sampleRecords, canAct },
  };
}

function kept(event: Event): Event | undefined {
  if ("escalationId" in event) return keptForAudit(event);
  const { type } = event;
  switch (type) {
    case "RevisionRaised":
    case "TicketRevived":
      return { type };
    case "TakenForNoRequest":
      return { type, what: event.what };
    // The cost rows name their runs.
    case "RunQueued":
      return { type, runId: event.runId, kind: event.kind, task: taskFor(event.task.agent, "") };
    // These say where each Slack message is, or may be, so that it can be blanked.
    case "PostStarted":
      return { type, post: event.post, attempt: event.attempt, replaces: event.replaces, update: event.update };
    case "PostFailed":
      return { type, post: event.post, attempt: event.attempt, mayHaveLanded: event.mayHaveLanded };
    case "PostShown":
      return { type, post: event.post, ts: event.ts, edition: event.edition };
    case "TicketResolved":
      return { type, by: event.by, resolution: ERASED };
    case "TicketTakenOver":
    case "TicketConfirmed":
      return { type, by: event.by };
    case "TicketCancelled":
      return { type, reason: event.reason === REASON ? REASON : ERASED };
    case "FeedbackGiven":
      return { type, by: event.by, helped: event.helped, reason: null };
    case "ArticleSaved":
      return { type, by: event.by, specialist: event.specialist, title: ERASED, body: ERASED };
    default:
      return undefined;
  }
}

function keptForAudit(event: Extract<Event, { escalationId: string }>): Event | undefined {
  const { type, escalationId } = event;
  switch (type) {
    case "EscalationOpened":
      return { type, escalationId, ...bareNeed(event) };
    case "EscalationDecided":
      return { type, escalationId, by: event.by, decision: rewordDecision(event.decision, () => ERASED) };
    case "DecisionRefused":
      return { type, escalationId, by: event.by, tried: event.tried, reason: ERASED };
    case "EscalationNudged":
      return { type, escalationId, step: event.step };
    case "EscalationExpired":
      return { type, escalationId };
    case "EscalationWithdrawn":
      return { type, escalationId, reason: event.reason === REASON ? REASON : ERASED };
    case "RemedyApproved":
      return { type, escalationId, customerId: event.customerId, actions: event.actions.map(bareAction) };
    case "RemedyClaimed":
      return { type, escalationId, attempt: event.attempt };
    case "ActionStarted":
      return { type, escalationId, step: event.step };
    case "ActionEnded":
      return { type, escalationId, step: event.step, result: bareResult(event.result) };
    case "ToolCallStarted":
      return { type, escalationId, runId: event.runId, attempt: event.attempt };
    case "ToolCallEnded":
      return { type, escalationId, result: bareCallResult(event.result) };
    case "RemedyEnded":
      return { type, escalationId, ending: event.ending };
    default:
      return undefined;
  }
}

function bareNeed(need: Need): Need {
  const { kind } = need;
  const reason = awaitsSettling(need) ? TO_SETTLE : ERASED;
  switch (kind) {
    case "handover":
      return { kind, cause: need.cause, reason };
    case "budget":
      return { kind, cause: need.cause, reason };
    case "conflict":
      return { kind, cause: kind, reason, conflict: { key: "", about: need.conflict.about, subject: "", sides: [] } };
    case "question":
      return { kind, cause: kind, reason, choices: [], agent: need.agent, runId: need.runId };
    case "approval": {
      const { runIds, customerId, firstPutAt } = need;
      const actions = need.actions.map(bareAction);
      const call = need.call && { call: { tool: need.call.tool, arguments: ERASED } };
      return {
        kind,
        cause: kind,
        reason,
        actions,
        facts: [],
        runIds,
        customerId,
        ...call,
        ...(firstPutAt && { firstPutAt }),
      };
    }
  }
}

/** All of it comes from the billing records, and finishing a remedy needs it. */
function bareAction(action: Action): Action {
  const { target, basis } = action;
  return action.type === "refund"
    ? { type: action.type, target, basis, amount: action.amount, chargedAt: action.chargedAt }
    : { type: action.type, target, basis, plan: action.plan };
}

/** A billing system's receipt is an id. Another system's is whatever it chose to say. */
export function bareCallResult(result: StepResult): StepResult {
  return result.status === "succeeded" ? { status: result.status, receipt: ERASED } : bareResult(result);
}

function bareResult(result: StepResult): StepResult {
  return result.status === "succeeded"
    ? { status: result.status, receipt: result.receipt }
    : { status: result.status, reason: ERASED };
}
