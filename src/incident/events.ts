import { z } from "zod";
import { event } from "../ticket/event-shape.ts";
import { Fact } from "../ticket/facts/index.ts";

/** Stored with every event of an incident. */
export const INCIDENT_EVENT_VERSION = 1;

const ticketId = z.int();

/** An incident's journal holds no customer's words or name. Those are read from its tickets, so erasing one reaches it. */
export const IncidentEvent = z.discriminatedUnion("type", [
  event("IncidentOpened", {
    channel: z.string(),
    /** Null unless a person declared it. */
    declared: z.object({ by: z.string(), title: z.string() }).nullable(),
  }),
  event("TicketJoined", { ticketId }),
  event("TicketLeft", { ticketId }),
  // One of its tickets was erased or deleted, so its message is drawn again.
  event("TicketChanged", { ticketId }),
  // What the status page said. The lead ticket holds what a specialist made of it.
  event("IncidentInvestigated", { facts: z.array(Fact) }),
  event("ReplyWritten", { by: z.string(), text: z.string() }),
  event("IncidentEnded", { by: z.string(), text: z.string() }),
  event("IncidentDismissed", { by: z.string() }),
  event("TicketsTold", { edition: z.int() }),
  event("PostStarted", { attempt: z.int() }),
  event("PostFailed", { attempt: z.int() }),
  // With no `ts`, Slack will never take it.
  event("PostShown", { ts: z.string().nullable(), edition: z.int() }),
]);
export type IncidentEvent = z.infer<typeof IncidentEvent>;
