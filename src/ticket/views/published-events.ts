import { remedyOf } from "../actions/index.ts";
import type { Opening, Recorded } from "../events.ts";
import { evolve } from "../evolve.ts";
import { shadowedId, slackSourceOf, threadOf } from "../intake/index.ts";
import { findEscalation } from "../lookups.ts";
import type { Ticket } from "../state.ts";

/**
 * The journal as `show --json` prints it. Programs read that, so it keeps the names and fields of release 0.1.0 where
 * the stored events have moved on.
 */
export function publishedEvents(journal: readonly Recorded[]): object[] {
  let ticket: Ticket | undefined;
  return journal.flatMap((recorded): object[] => {
    ticket = evolve(ticket, recorded);
    const { redraws: _, implied: __, ...event } = recorded;
    if (event.type === "TicketOpened") return [{ ...event, ...releasedOpening(event) }];

    const approval = "escalationId" in event ? findEscalation(ticket, event.escalationId) : undefined;
    const [action] = approval?.kind === "approval" ? approval.actions : [];
    if (approval?.kind !== "approval" || action?.type !== "tool_call") return [event];

    const { id: escalationId, runIds } = approval;
    const { at } = event;
    switch (event.type) {
      case "EscalationOpened":
        return [{ ...event, actions: [], call: { tool: action.target, arguments: action.arguments } }];
      case "ActionStarted": {
        const attempt = remedyOf(ticket, escalationId)?.attempt;
        return [{ type: "ToolCallStarted", escalationId, runId: runIds[0], attempt, at }];
      }
      case "ActionEnded":
        return [{ type: "ToolCallEnded", escalationId, result: event.result, at }];
      case "RemedyApproved":
      case "RemedyClaimed":
      case "RemedyEnded":
        return [];
      default:
        return [event];
    }
  });
}

function releasedOpening(opening: Opening): object {
  return {
    slack: threadOf(opening),
    replyTs: slackSourceOf(opening)?.replyTs,
    repliesFrom: slackSourceOf(opening)?.repliesFrom,
    shadowOf: shadowedId(opening),
    escalationsChannel: opening.destinations.find((one) => one.kind === "escalations")?.channel ?? null,
    canAct: opening.performs.length > 0,
  };
}
