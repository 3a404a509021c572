// Questions that one specialist asks another while they work.

export { answerAgent, askAgent, forwardQuestions, markReceived, timeOutWaits } from "./asking.ts";
export { collaboratorsOf, peersOf } from "./collaborators.ts";
export { PeerQuestionEvent } from "./events.ts";
export { NO_PEER_QUESTIONS, type PeerQuestion, type PeerQuestionsState, peerQuestionFolds } from "./fold.ts";
export {
  awaitedBy,
  isUnanswered,
  peerQuestionFor,
  questionsFor,
  questionsLeft,
  WAIT_SECONDS,
  waitDeadlines,
} from "./pending.ts";
