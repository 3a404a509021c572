import { isProposal } from "../actions/index.ts";
import type { Event } from "../events.ts";
import type { Ticket } from "../state.ts";

/** Events that leave the card, and every other message, as it was. */
const NOT_SHOWN: ReadonlySet<Event["type"]> = new Set([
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
  "ActionCheckDue",
  "ActionChecked",
  "EditDated",
  "PostStarted",
  "PostFailed",
  "PostShown",
  "PostWithheld",
]);

/** What must be drawn again after this event: "card", and the ids of escalations. The answer is stored with the event. */
export function redrawsFor(ticket: Ticket, event: Event): string[] {
  if (NOT_SHOWN.has(event.type)) return [];
  // The start of a refund is over in a moment. A call to another system can take minutes.
  if (
    event.type === "ActionStarted" &&
    ticket.escalations.some((one) => one.id === event.escalationId && isProposal(one))
  )
    return [];
  // Every message that quotes the post is drawn again without it.
  if (event.type === "TicketCancelled") return ["card", ...ticket.escalations.map(({ id }) => id)];
  return "escalationId" in event ? ["card", event.escalationId] : ["card"];
}
