import type { Command } from "../ticket/commands.ts";
import type { Fact } from "../ticket/facts/index.ts";
import type { IncidentEvent } from "./events.ts";

export interface Incident {
  status: "open" | "over" | "dismissed";
  channel: string;
  declared: { by: string; title: string } | null;
  openedAt: string;
  /** When the latest ticket joined, or a person ended or dismissed it. */
  changedAt: string;
  /** In the order that they joined. */
  tickets: number[];
  /** The ticket that it is investigated on, and booked to. */
  lead: number | null;
  /** Null until it has been investigated. */
  facts: Fact[] | null;
  /** What each ticket offers as its draft. */
  reply: { by: string; text: string } | null;
  closedBy: string | null;
  /** Raised by each change that people or tickets must hear of. */
  edition: number;
  /** The tickets that have yet to hear of a change, with the edition that made it. */
  untold: ReadonlyMap<number, number>;
  message: { ts: string | null; shown: number; attempts: number; sendingSince: string | null; mayExist: boolean };
  position: number;
}

export type RecordedIncidentEvent = IncidentEvent & { at: string };

export function evolveIncident(was: Incident | undefined, event: RecordedIncidentEvent): Incident {
  const { at } = event;
  if (event.type === "IncidentOpened") {
    const { channel, declared } = event;
    const message = { ts: null, shown: 0, attempts: 0, sendingSince: null, mayExist: false };
    const empty = { tickets: [], lead: null, facts: null, reply: null, closedBy: null, untold: new Map() };
    return {
      status: "open",
      channel,
      declared,
      openedAt: at,
      changedAt: at,
      ...empty,
      edition: 1,
      message,
      position: 1,
    };
  }
  if (!was) throw new Error(`An incident cannot start with ${event.type}.`);
  return { ...was, ...changesBy(event, was), position: was.position + 1 };
}

function changesBy(
  event: Exclude<RecordedIncidentEvent, { type: "IncidentOpened" }>,
  was: Incident,
): Partial<Incident> {
  const { tickets, message } = was;
  const edition = was.edition + 1;
  const telling = (ids: readonly number[]): Partial<Incident> => ({
    edition,
    untold: new Map([...was.untold, ...ids.map((id) => [id, edition] as const)]),
  });
  switch (event.type) {
    case "TicketJoined": {
      const { ticketId, at: changedAt } = event;
      return { tickets: [...tickets, ticketId], lead: was.lead ?? ticketId, changedAt, ...telling([ticketId]) };
    }
    case "TicketLeft":
      return { tickets: tickets.filter((id) => id !== event.ticketId), ...telling([event.ticketId]) };
    case "TicketChanged":
      return { edition };
    case "IncidentInvestigated":
      return { facts: event.facts, edition };
    case "ReplyWritten":
      return { reply: { by: event.by, text: event.text }, ...telling(tickets) };
    case "IncidentEnded":
      return {
        status: "over",
        reply: { by: event.by, text: event.text },
        closedBy: event.by,
        changedAt: event.at,
        ...telling(tickets),
      };
    case "IncidentDismissed":
      return { status: "dismissed", closedBy: event.by, changedAt: event.at, ...telling(tickets) };
    case "TicketsTold":
      return { untold: new Map([...was.untold].filter(([, since]) => since > event.edition)) };
    case "PostStarted":
      return {
        message: { ...message, attempts: event.attempt, sendingSince: event.at, mayExist: message.ts === null },
      };
    case "PostFailed":
      return event.attempt === message.attempts ? { message: { ...message, sendingSince: null } } : {};
    case "PostShown": {
      const shown = {
        ...message,
        ts: event.ts ?? message.ts,
        shown: event.edition,
        sendingSince: null,
        mayExist: false,
      };
      // Each ticket's card links to the message.
      const isNew = shown.ts !== message.ts;
      return {
        message: shown,
        ...(isNew && { untold: new Map([...was.untold, ...tickets.map((id) => [id, was.edition] as const)]) }),
      };
    }
  }
}

export function needsInvestigation({ status, facts, lead }: Incident): boolean {
  return status === "open" && facts === null && lead !== null;
}

/** Whether its job has something to do. */
export function isIncidentOwed(incident: Incident): boolean {
  return incident.untold.size > 0 || incident.message.shown < incident.edition || needsInvestigation(incident);
}

/** What a ticket is to be told. The position lets it ignore what arrives late. */
export function commandFor(ticketId: number, id: number, incident: Incident): Command {
  const { status, tickets, reply, channel, message, position } = incident;
  if (status === "dismissed" || !tickets.includes(ticketId)) return { type: "LeaveIncident", id, position };

  const thread = message.ts === null ? null : { channel, ts: message.ts };
  return { type: "FollowIncident", id, position, reply: reply?.text ?? null, isOver: status === "over", thread };
}
