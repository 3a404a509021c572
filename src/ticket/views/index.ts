// A ticket as people and programs read it: the answer, JSON, the audit and progress. Nothing here changes a ticket.

export { type ActionRow, actionRows } from "./action-rows.ts";
export { actionsDone, describeChange, describeTracked } from "./actions.ts";
export { type Answer, answerOf, type Finding, MAX_ARTICLES_PER_SPECIALIST } from "./answer.ts";
export { type AuditRow, auditRows, personColumns } from "./audit.ts";
export { draftOf } from "./draft.ts";
export { firstPassOf } from "./first-pass.ts";
export { refOf, type TicketView, viewOf } from "./json.ts";
export { isCoordinated, progressOf, type TaskProgress } from "./progress.ts";
export { publishedEvents } from "./published-events.ts";
export { personsResolution, questionsOf, type RelatedTicket, type RelatedTickets } from "./related.ts";
