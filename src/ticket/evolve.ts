import { boardOf } from "./board.ts";
import type { Escalation } from "./escalation.ts";
import type { EscalationEvent, Event, PostEvent, Recorded, RemedyEvent } from "./events.ts";
import { attachmentChanges } from "./evolve-attachments.ts";
import { requestChanges } from "./evolve-requests.ts";
import { runChanges } from "./evolve-runs.ts";
import { deliveryAfter, deliveryOf } from "./posts.ts";
import type { Remedy, Ticket } from "./state.ts";

/** Events that leave the card, and every other message, as it was. */
const UNSEEN: ReadonlySet<Event["type"]> = new Set([
  "TicketEdited",
  "FollowUpReceived",
  "FollowUpChanged",
  "RunClaimed",
  "RunReleased",
  "DelegationRefused",
  "AgentAsked",
  "QuestionReceived",
  "AnswerReceived",
  "RequestTimedOut",
  "DecisionRefused",
  "EscalationNudged",
  "RemedyClaimed",
  "ActionStarted",
  "PostStarted",
  "PostFailed",
  "PostShown",
  "PostWithheld",
]);
const ON_THE_BOARD: ReadonlySet<Event["type"]> = new Set([
  "RunFinished",
  "RunWithdrawn",
  "AgentReplied",
  "EscalationDecided",
]);

export function replay(events: readonly Recorded[], from?: Ticket): Ticket | undefined {
  return events.reduce(evolve, from);
}

/** Holds no policy, so an old journal replays the same under new rules. */
export function evolve(ticket: Ticket | undefined, event: Recorded): Ticket {
  if (event.type === "TicketOpened") return opened(event);
  if (!ticket) throw new Error(`A journal cannot start with ${event.type}.`);

  const next = { ...ticket, ...changes(ticket, event), position: ticket.position + 1 };
  if (ON_THE_BOARD.has(event.type) && boardOf(ticket).size + boardOf(next).size > 0) next.boardPosition = next.position;
  if (event.type === "TicketErased") return erased(next, event);
  if (UNSEEN.has(event.type)) return next;

  const touched = "escalationId" in event && changeEscalation(next, event, ({ edition }) => ({ edition: edition + 1 }));
  return { ...next, ...touched, edition: next.edition + 1 };
}

function erased(ticket: Ticket, { at, edition }: Recorded & { type: "TicketErased" }): Ticket {
  return {
    ...ticket,
    erased: { at, edition },
    edition,
    boardPosition: ticket.position,
    runs: ticket.runs.map((run) => ({ ...run, status: "withdrawn" })),
    escalations: ticket.escalations.map((escalation) => ({ ...escalation, edition })),
  };
}

function opened({ type: _, at, startsAt = 1, ...opening }: Recorded & { type: "TicketOpened" }): Ticket {
  return {
    ...opening,
    openedAt: at,
    position: startsAt,
    boardPosition: 0,
    edition: 1,
    revision: 1,
    round: 1,
    followUps: [],
    edits: 0,
    editsBeforeTriage: 0,
    threadLimit: null,
    attachments: [],
    triaged: null,
    customer: null,
    goal: null,
    runs: [],
    requests: [],
    reworks: [],
    denied: null,
    emptyInARow: 0,
    worked: [],
    escalations: [],
    remedies: [],
    feedback: [],
    resolution: null,
    cancellation: null,
    noRequest: null,
    confirmedBy: null,
    erased: null,
    deliveries: {},
  };
}

function changes(ticket: Ticket, event: Exclude<Recorded, { type: "TicketOpened" }>): Partial<Ticket> {
  if ("post" in event) return postChanges(ticket, event);
  if ("escalationId" in event) return escalationChanges(ticket, event);
  if ("requestId" in event) return requestChanges(ticket, event);
  if ("runId" in event) return runChanges(ticket, event);

  switch (event.type) {
    case "TicketEdited":
      return { text: event.text, edits: ticket.edits + 1 };
    case "ThreadLimitReached":
      return { threadLimit: event.limit };
    case "FollowUpReceived": {
      const { ts, user, text, substantive } = event;
      return { followUps: [...ticket.followUps, { ts, user, text, substantive }] };
    }
    case "FollowUpChanged": {
      const { ts, text, substantive } = event;
      const followUps = ticket.followUps.map((was) => (was.ts === ts ? { ...was, text, substantive } : was));
      return { followUps, edits: ticket.edits + 1 };
    }
    case "FilesAttached":
    case "AttachmentsRead":
      return attachmentChanges(ticket, event);
    case "RevisionRaised":
      return { revision: ticket.revision + 1, feedback: [] };
    case "RoundStarted":
      return { round: ticket.round + 1, emptyInARow: 0 };
    case "CustomerIdentified":
      return { customer: event.customer };
    case "PlanAdopted":
      return { goal: event.goal ?? ticket.goal, policy: event.policy };
    case "ReworkOrdered": {
      const { reviewer, objections } = event;
      return { reworks: [...ticket.reworks, { round: ticket.round, reviewer, objections }] };
    }
    case "DelegationDenied":
      return { denied: { tasks: event.tasks, reason: event.reason } };
    case "LimitRaised":
      return { limits: { ...ticket.limits, [event.limit]: event.to } };
    case "TicketResolved":
      return { resolution: { by: event.by, text: event.resolution } };
    case "TicketTakenOver":
      return { resolution: { by: event.by, text: null } };
    case "TicketCancelled":
      // Every message that quotes the post is redrawn without it.
      return {
        cancellation: event.reason,
        escalations: ticket.escalations.map((one) => ({ ...one, edition: one.edition + 1 })),
      };
    case "TakenForNoRequest":
      return { noRequest: event.what };
    case "TicketRevived":
      return { noRequest: null };
    case "TicketConfirmed":
      return { confirmedBy: event.by };
    case "FeedbackGiven": {
      const { by, helped, reason } = event;
      return { feedback: [...ticket.feedback.filter((given) => given.by.id !== by.id), { by, helped, reason }] };
    }
    case "TicketAnswered":
    case "TicketErased":
    case "ArticleSaved":
      return {};
  }
}

function escalationChanges(ticket: Ticket, event: Recorded<EscalationEvent | RemedyEvent>): Partial<Ticket> {
  switch (event.type) {
    case "EscalationOpened": {
      const { type: _, escalationId: id, at: openedAt, ...need } = event;
      const untouched = { nudges: [], decided: null, withdrawnBecause: null, edition: 0 };
      const escalation: Escalation = { ...need, id, openedAt, revision: ticket.revision, status: "open", ...untouched };
      return { escalations: [...ticket.escalations, escalation] };
    }
    case "EscalationDecided": {
      const { by, at, decision } = event;
      return {
        ...changeEscalation(ticket, event, () => ({ status: "decided", decided: { by, at, decision } })),
        ...(decision.type === "choose" && overrule(ticket, event.escalationId, decision.side)),
      };
    }
    case "DecisionRefused":
      return {};
    case "EscalationNudged":
      return changeEscalation(ticket, event, ({ nudges }) => ({ nudges: [...nudges, event.step] }));
    case "EscalationExpired":
      return changeEscalation(ticket, event, () => ({ status: "expired" }));
    case "EscalationWithdrawn":
      return changeEscalation(ticket, event, () => ({ status: "withdrawn", withdrawnBecause: event.reason }));
    case "ToolCallStarted": {
      const { runId, attempt, at } = event;
      return changeEscalation(ticket, event, () => ({ sent: { runId, attempt, at, result: null } }));
    }
    case "ToolCallEnded":
      return changeEscalation(ticket, event, ({ sent }) => ({ sent: sent && { ...sent, result: event.result } }));
    default:
      return remedyChanges(ticket, event);
  }
}

function changeEscalation(
  { escalations }: Ticket,
  { escalationId }: { escalationId: string },
  change: (escalation: Escalation) => Partial<Omit<Escalation, "kind" | "cause">>,
): Pick<Ticket, "escalations"> {
  return { escalations: escalations.map((one) => (one.id === escalationId ? { ...one, ...change(one) } : one)) };
}

function overrule({ escalations, runs }: Ticket, escalationId: string, chosen: number): Partial<Ticket> {
  const escalation = escalations.find(({ id }) => id === escalationId);
  if (escalation?.kind !== "conflict") return {};

  const { key, sides } = escalation.conflict;
  const losers = sides.flatMap(({ runIds }, side) => (side === chosen ? [] : runIds));
  return {
    runs: runs.map((run) => (losers.includes(run.id) ? { ...run, overruledOn: [...run.overruledOn, key] } : run)),
  };
}

function remedyChanges({ remedies }: Ticket, event: RemedyEvent): Pick<Ticket, "remedies"> {
  const { escalationId } = event;
  if (event.type === "RemedyApproved") {
    const steps = event.actions.map((action) => ({ action, started: false, result: null }));
    return { remedies: [...remedies, { escalationId, customerId: event.customerId, steps, attempt: 0, ending: null }] };
  }

  const changed = (remedy: Remedy): Remedy => {
    if (event.type === "RemedyClaimed") return { ...remedy, attempt: event.attempt };
    if (event.type === "RemedyEnded") return { ...remedy, ending: event.ending };
    const change = event.type === "ActionEnded" ? { result: event.result } : { started: true };
    return {
      ...remedy,
      steps: remedy.steps.map((step, index) => (index === event.step ? { ...step, ...change } : step)),
    };
  };
  return { remedies: remedies.map((remedy) => (remedy.escalationId === escalationId ? changed(remedy) : remedy)) };
}

function postChanges(ticket: Ticket, event: Recorded<PostEvent>): Pick<Ticket, "deliveries"> {
  return { deliveries: { ...ticket.deliveries, [event.post]: deliveryAfter(deliveryOf(ticket, event.post), event) } };
}
