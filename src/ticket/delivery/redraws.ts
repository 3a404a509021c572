import { isProposal } from "../actions/index.ts";
import type { Event } from "../events.ts";
import { findRun, isAside, openEscalations } from "../lookups.ts";
import type { Ticket } from "../state.ts";

/** Events that leave the card, and every other message, as it was. */
const NOT_SHOWN: ReadonlySet<Event["type"]> = new Set([
  "TicketEdited",
  "FollowUpReceived",
  "FollowUpChanged",
  "FollowUpRead",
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
  "Responded",
  "CardRepeated",
  "NotePlanned",
  "OutcomeAnnounced",
  "PostStarted",
  "PostFailed",
  "PostShown",
  "PostWithheld",
]);

/** What must be drawn again after this event: "card", and the ids of escalations. The answer is stored with the event. */
export function redrawsFor(ticket: Ticket, event: Event): string[] {
  // An approval shows the replies that may bear on it, and whether it is on hold.
  const bearsOnApprovals =
    event.type === "RevisionRaised" ||
    (event.type === "ConversationRead" && event.isNews) ||
    (event.type === "FollowUpRead" && !event.isHarmless) ||
    (event.type === "FollowUpChanged" && ticket.followUps.some(({ ts, isHarmless }) => ts === event.ts && !isHarmless));
  const approvals = bearsOnApprovals
    ? openEscalations(ticket)
        .filter(isProposal)
        .map(({ id }) => id)
    : [];
  if (event.type === "RevisionRaised") return ["card", ...approvals];
  if (NOT_SHOWN.has(event.type)) return approvals;

  // A helpdesk ticket is read whenever it changes, and most changes show nowhere on the card.
  if (event.type === "ConversationRead" && ticket.conversation) return approvals;

  const run =
    event.type === "RunQueued"
      ? event
      : event.type.startsWith("Run") && "runId" in event && findRun(ticket, event.runId);
  if (run && isAside(run)) return [];
  // The start of a refund is over in a moment. A call to another system can take minutes.
  if (
    event.type === "ActionStarted" &&
    ticket.escalations.some((one) => one.id === event.escalationId && isProposal(one))
  )
    return [];
  // Every message that quotes the post or the reply is drawn again without it.
  if (event.type === "TicketCancelled" || event.type === "ReplyErased")
    return ["card", ...ticket.escalations.map(({ id }) => id)];
  return "escalationId" in event ? ["card", event.escalationId] : ["card"];
}
