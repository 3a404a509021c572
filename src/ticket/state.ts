import type { ActionsState } from "./actions/index.ts";
import type { DeliveryState } from "./delivery/index.ts";
import type { EscalationsState } from "./escalations/index.ts";
import type { Opening } from "./events.ts";
import type { FactsState } from "./facts/index.ts";
import type { HelpdeskState } from "./helpdesk/index.ts";
import type { MembershipState } from "./incidents/index.ts";
import type { IntakeState } from "./intake/index.ts";
import { currentRuns, isActive } from "./lookups.ts";
import type { PeerQuestionsState } from "./peer-questions/index.ts";
import type { PlansState } from "./plans/index.ts";
import type { PrivacyState } from "./privacy/index.ts";
import type { RepliesState } from "./replies/index.ts";
import type { RunsState } from "./runs/index.ts";

export type Status = "working" | "answered" | "escalated" | "resolved" | "cancelled";

/** What stands where an erased ticket had words. */
export const ERASED = "[erased]";

/** A ticket's state, folded from its events. Each folder describes its own part. */
export interface Ticket
  extends Opening,
    IntakeState,
    PlansState,
    RunsState,
    PeerQuestionsState,
    EscalationsState,
    ActionsState,
    FactsState,
    DeliveryState,
    RepliesState,
    HelpdeskState,
    MembershipState,
    PrivacyState {
  openedAt: string;
  /** The position of the last event that this state was folded from. */
  position: number;
  /** The position of the last event that could have changed the board. */
  boardPosition: number;
}

/** A ticket whose post was deleted is still working or escalated while an action is under way or unsettled. */
export function statusOf(ticket: Ticket): Status {
  if (currentRuns(ticket).some(isActive) || ticket.remedies.some(({ ending }) => ending === null)) return "working";
  if (ticket.escalations.some(({ status }) => status === "open")) return "escalated";
  if (ticket.cancellation !== null || ticket.noRequest !== null) return "cancelled";
  return ticket.resolution ? "resolved" : "answered";
}

/** Backline starts nothing more on a closed ticket. */
export function isClosed({ resolution, cancellation, noRequest, erased }: Ticket): boolean {
  return resolution !== null || cancellation !== null || noRequest !== null || erased !== null;
}
