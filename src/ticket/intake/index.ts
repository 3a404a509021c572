// What people tell Backline: the post and its thread, their files, who the customer is, and feedback.

export { attachmentGaps, NEEDS_CLAUDE, readingsOf, recordReadings, setFiles } from "./attachments.ts";
export { cancelTicket, closeTicket, takeOver } from "./closing.ts";
export {
  confirmationExpired,
  confirmationFor,
  confirmationNeeded,
  customerChosenBy,
  isConfirmation,
} from "./confirmation.ts";
export {
  accountChoice,
  accountGap,
  type Customer,
  CustomerMatch,
  customerOf,
  GUESS_WORDS,
  type Guess,
} from "./customer.ts";
export { type Feedback, type FollowUp, IntakeEvent, ReplyKind } from "./events.ts";
export { correctionOf, feedbackOn, giveFeedback, saveAsArticle } from "./feedback.ts";
export { Attachment, type Content, HELPDESK_FILES, type MediaType, Reading } from "./files.ts";
export { type IntakeState, intakeFolds, NEW_THREAD, type ThreadReply } from "./fold.ts";
export {
  endAsNoRequest,
  isRevivable,
  mayBeNoRequest,
  NON_REQUEST_WORDS,
  NON_REQUESTS,
  type NonRequest,
  restartTriage,
  revive,
  treatAsTicket,
} from "./no-request.ts";
export { type SlackSource, SlackThread, Source, shadowedId, slackSourceOf, threadOf } from "./source.ts";
export { syncThread } from "./sync.ts";
export { agentsWords, snippetsOn, wholeText } from "./text.ts";
export { actsOnNews, addFollowUp, CHANGED, changeFollowUp, DELETED, editPost, lookAgain, revise } from "./thread.ts";
