import { NO_ACTIONS, remedyFolds } from "./actions/index.ts";
import { budgetFolds } from "./budget/index.ts";
import { deliveryFolds, editionsAfter, NOTHING_DELIVERED } from "./delivery/index.ts";
import { escalationFolds, NO_ESCALATIONS } from "./escalations/index.ts";
import type { Folds } from "./event-shape.ts";
import type { Event, Recorded } from "./events.ts";
import { factFolds, mayChangeBoard, NO_FACTS } from "./facts/index.ts";
import { helpdeskFolds, NO_HELPDESK } from "./helpdesk/index.ts";
import { membershipFolds, NO_INCIDENT } from "./incidents/index.ts";
import { intakeFolds, NEW_THREAD } from "./intake/index.ts";
import { NO_PEER_QUESTIONS, peerQuestionFolds } from "./peer-questions/index.ts";
import { NO_PLAN, planFolds } from "./plans/index.ts";
import { NOT_ERASED, privacyFolds } from "./privacy/index.ts";
import { NO_RESPONSES, responseFolds } from "./replies/index.ts";
import { NO_RUNS, runFolds } from "./runs/index.ts";
import type { Ticket } from "./state.ts";

type LaterEvent = Exclude<Event, { type: "TicketOpened" }>;

const FOLDS: Folds<LaterEvent> = {
  ...intakeFolds,
  ...planFolds,
  ...runFolds,
  ...peerQuestionFolds,
  ...budgetFolds,
  ...escalationFolds,
  ...remedyFolds,
  ...factFolds,
  ...helpdeskFolds,
  ...membershipFolds,
  ...responseFolds,
  ...deliveryFolds,
  ...privacyFolds,
};

export function replay(events: readonly Recorded[], from?: Ticket): Ticket | undefined {
  return events.reduce(evolve, from);
}

/** Applies one event. What a rule concluded is stored in the event, so an old journal replays the same under new rules. */
export function evolve(ticket: Ticket | undefined, { redraws, implied, ...event }: Recorded): Ticket {
  if (event.type === "TicketOpened") return opened(event);
  if (!ticket) throw new Error(`A journal cannot start with ${event.type}.`);

  const fold = FOLDS[event.type] as (ticket: Ticket, event: LaterEvent) => Partial<Ticket>;
  const next = { ...ticket, position: ticket.position + (implied ? 0 : 1) };
  Object.assign(next, fold(next, event));
  if (redraws) next.editions = editionsAfter(next, redraws);
  if (mayChangeBoard(event, ticket, next)) next.boardPosition = next.position;
  return next;
}

function opened({ type: _, at, startsAt = 1, ...opening }: Recorded & { type: "TicketOpened" }): Ticket {
  return {
    ...opening,
    openedAt: at,
    position: startsAt,
    boardPosition: 0,
    ...NEW_THREAD,
    ...NO_PLAN,
    ...NO_RUNS,
    ...NO_PEER_QUESTIONS,
    ...NO_ESCALATIONS,
    ...NO_ACTIONS,
    ...NO_FACTS,
    ...NO_HELPDESK,
    ...NO_INCIDENT,
    ...NO_RESPONSES,
    ...NOTHING_DELIVERED,
    ...NOT_ERASED,
  };
}
