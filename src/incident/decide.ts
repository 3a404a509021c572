import { storable } from "../ticket/privacy/index.ts";
import type { IncidentEvent } from "./events.ts";
import type { Incident } from "./incident.ts";

export type IncidentCommand =
  | { type: "Open"; channel: string; declared: Incident["declared"] }
  | { type: "Join" | "TakeOut" | "NoteChange"; ticketId: number }
  | { type: "WriteReply" | "End"; by: string; text: string }
  | { type: "Dismiss"; by: string }
  /** What its job has done. */
  | { type: "Record"; event: IncidentEvent & { type: "IncidentInvestigated" | "TicketsTold" | `Post${string}` } };

/** Turns a command into events. One that is late, repeated or out of place gives none. */
export function decideIncident(incident: Incident | undefined, command: IncidentCommand): IncidentEvent[] {
  if (command.type === "Open") {
    const declared = command.declared && { ...command.declared, title: storable(command.declared.title) };
    return incident ? [] : [{ type: "IncidentOpened", channel: command.channel, declared }];
  }
  if (!incident) return [];

  const isOpen = incident.status === "open";
  const has = (ticketId: number): boolean => incident.tickets.includes(ticketId);
  switch (command.type) {
    case "Join":
      return isOpen && !has(command.ticketId) ? [{ type: "TicketJoined", ticketId: command.ticketId }] : [];
    case "TakeOut":
      return has(command.ticketId) ? [{ type: "TicketLeft", ticketId: command.ticketId }] : [];
    case "NoteChange":
      return [{ type: "TicketChanged", ticketId: command.ticketId }];
    case "WriteReply":
    case "End": {
      const [by, text] = [command.by, storable(command.text).trim()];
      const isNew = command.type === "End" || text !== incident.reply?.text;
      return isOpen && text !== "" && isNew
        ? [{ type: command.type === "End" ? "IncidentEnded" : "ReplyWritten", by, text }]
        : [];
    }
    case "Dismiss":
      return isOpen ? [{ type: "IncidentDismissed", by: command.by }] : [];
    case "Record": {
      const { event } = command;
      // A send may start only if no other sender has moved the message on since this one read it.
      if (event.type === "PostStarted" && event.attempt !== incident.message.attempts + 1) return [];
      return event.type === "IncidentInvestigated" && incident.facts !== null ? [] : [event];
    }
  }
}
