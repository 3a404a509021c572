import { type Action, erasedResult, kindOf, remedyOf } from "../actions/index.ts";
import { type NewEscalation, rulesOf } from "../escalations/index.ts";
import type { Event, Recorded } from "../events.ts";
import { ERASED, type Ticket } from "../state.ts";
import { redactDecision } from "./redact.ts";

export const ERASURE_REASON = "The ticket was erased.";
const TO_SETTLE =
  "This ticket was erased, but not all that was approved on it is known to be done. Look in the system concerned, and then resolve it.";

/**
 * The journal without anyone's words. It is built from a list of what may stay, so an event or a field that is added
 * later is erased by default.
 */
export function withoutWords(ticket: Ticket, journal: readonly Recorded[]): Recorded[] {
  const history = journal.flatMap((event) => {
    const bare = kept(event, ticket);
    return bare ? [{ ...bare, at: event.at }] : [];
  });
  return [erasedOpening(ticket), ...history];
}

function erasedOpening(ticket: Ticket): Recorded {
  const { name, source, destinations, author, engine, mode, team, policy, limits, deadlines } = ticket;
  const { sampleRecords, mayAct, performs, openedAt } = ticket;
  return {
    type: "TicketOpened",
    at: openedAt,
    startsAt: ticket.position + 1,
    text: ERASED,
    ...{ name, source, destinations, author, mayAct, performs },
    ...{ engine, mode, team, policy, limits, deadlines, sampleRecords },
    ...(ticket.hours && { hours: ticket.hours }),
  };
}

function kept(event: Event, ticket: Ticket): Event | undefined {
  const { type } = event;
  switch (type) {
    case "RevisionRaised":
    case "TicketRevived":
      return { type };
    case "TakenForNoRequest":
      return { type, what: event.what };
    // The cost rows name their runs.
    case "RunQueued": {
      const { agent } = event.task;
      return {
        type,
        runId: event.runId,
        kind: event.kind,
        task: { id: agent, agent, prompt: "", dependsOn: [], reviewOf: [] },
      };
    }
    // These say where each Slack message is, or may be, so that it can be blanked.
    case "PostStarted":
      return { type, post: event.post, attempt: event.attempt, replaces: event.replaces, update: event.update };
    case "PostFailed":
      return { type, post: event.post, attempt: event.attempt, mayHaveLanded: event.mayHaveLanded };
    case "PostShown":
      return { type, post: event.post, ts: event.ts, edition: event.edition };
    case "Responded": {
      const { replyTs, under } = event;
      return { type, replyTs, ...(under && { under }), gives: "note", note: ERASED, words: "", facts: [], closest: [] };
    }
    case "ReplySent":
      return { type, messageId: event.messageId, text: ERASED, draft: event.draft, isOffered: false };
    case "IncidentFollowed":
      return { type, id: event.id, position: event.position, reply: null, isOver: event.isOver, thread: null };
    case "IncidentLeft":
      return { type, id: event.id, position: event.position };
    case "OutcomeAnnounced":
      return { type, escalationId: event.escalationId, to: event.to };
    case "TicketResolved":
      return { type, by: event.by, resolution: ERASED };
    case "TicketTakenOver":
    case "TicketConfirmed":
      return { type, by: event.by };
    case "TicketCancelled":
      return { type, reason: event.reason === ERASURE_REASON ? ERASURE_REASON : ERASED };
    case "FeedbackGiven":
      return { type, by: event.by, helped: event.helped, reason: null };
    case "ArticleSaved":
      return { type, by: event.by, specialist: event.specialist, title: ERASED, body: ERASED };
    // The audit is built from the rest.
    case "EscalationOpened":
      return { type, escalationId: event.escalationId, ...erasedEscalation(event) };
    case "EscalationDecided":
      return {
        type,
        escalationId: event.escalationId,
        by: event.by,
        decision: redactDecision(event.decision, () => ERASED),
      };
    case "DecisionRefused":
      return { type, escalationId: event.escalationId, by: event.by, tried: event.tried, reason: ERASED };
    case "EscalationNudged":
      return { type, escalationId: event.escalationId, step: event.step };
    case "EscalationExpired":
      return { type, escalationId: event.escalationId };
    case "EscalationWithdrawn":
      return {
        type,
        escalationId: event.escalationId,
        reason: event.reason === ERASURE_REASON ? ERASURE_REASON : ERASED,
      };
    case "RemedyApproved":
      return {
        type,
        escalationId: event.escalationId,
        customerId: event.customerId,
        actions: event.actions.map(erasedAction),
        upTo: event.upTo,
      };
    case "RemedyClaimed":
      return { type, escalationId: event.escalationId, attempt: event.attempt };
    case "ActionStarted":
      return { type, escalationId: event.escalationId, step: event.step };
    case "ActionEnded": {
      const { escalationId, step, result } = event;
      return {
        type,
        escalationId,
        step,
        result: erasedResult(remedyOf(ticket, escalationId)?.steps[step]?.action, result),
      };
    }
    case "RemedyEnded":
      return { type, escalationId: event.escalationId, ending: event.ending };
    default:
      return undefined;
  }
}

function erasedEscalation(escalation: NewEscalation): NewEscalation {
  const { kind } = escalation;
  const reason = rulesOf(escalation).isUnsettled ? TO_SETTLE : ERASED;
  switch (kind) {
    case "handover":
      return { kind, cause: escalation.cause, reason };
    case "budget":
      return { kind, cause: escalation.cause, reason };
    case "conflict":
      return {
        kind,
        cause: kind,
        reason,
        conflict: { key: "", about: escalation.conflict.about, subject: "", sides: [] },
      };
    case "question":
      return { kind, cause: escalation.cause, reason, choices: [], agent: escalation.agent, runId: escalation.runId };
    case "approval": {
      const { runIds, customerId, firstPutAt, proposedBy } = escalation;
      const actions = escalation.actions.map(erasedAction);
      return {
        kind,
        cause: kind,
        reason,
        actions,
        facts: [],
        runIds,
        customerId,
        ...(firstPutAt && { firstPutAt }),
        ...(proposedBy && { proposedBy }),
      };
    }
  }
}

function erasedAction(action: Action): Action {
  return kindOf(action).erased(action);
}
