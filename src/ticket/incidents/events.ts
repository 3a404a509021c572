import { z } from "zod";
import { event, type Folds } from "../event-shape.ts";
import { SlackThread } from "../intake/index.ts";

const Membership = z.object({
  id: z.int(),
  /** The incident's position when it said this. */
  position: z.int(),
  /** The words that a person has written for every ticket of the incident. */
  reply: z.string().nullable(),
  isOver: z.boolean(),
  /** The incident's own message. */
  thread: SlackThread.nullable(),
});
export type Membership = z.infer<typeof Membership>;

export const MembershipEvent = z.discriminatedUnion("type", [
  event("IncidentFollowed", Membership.shape),
  event("IncidentLeft", { id: z.int(), position: z.int() }),
]);
export type MembershipEvent = z.infer<typeof MembershipEvent>;

export interface MembershipState {
  incident: Membership | null;
  /** The incident that it was last taken out of. It joins no other unless a person adds it. */
  leftIncident: { id: number; position: number } | null;
}

export const NO_INCIDENT: MembershipState = { incident: null, leftIncident: null };

// Joining and leaving change what the ticket asks, so triage starts afresh.
export const membershipFolds: Folds<MembershipEvent> = {
  IncidentFollowed: (ticket, { type: _, at: __, ...incident }) => ({
    incident,
    ...(!ticket.incident && { triaged: null }),
  }),
  IncidentLeft: (_, { id, position }) => ({ incident: null, leftIncident: { id, position }, triaged: null }),
};

export function incidentRef(id: number): string {
  return `INC-${id}`;
}
