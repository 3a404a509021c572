export { missConversation, recordConversation, repeatCard } from "./conversation.ts";
export { HELPDESK_NAMES, type HelpdeskConversation, HelpdeskEvent, HelpdeskLink, type PlannedNote } from "./events.ts";
export { type HelpdeskState, helpdeskFolds, NO_HELPDESK } from "./fold.ts";
export { isHelpdeskWorkOwed, notesOwed, planNotes } from "./notes.ts";
