// What is known about a ticket: facts, the reports that cite them, and the board that merges them.
// All of it is derived from finished runs and answered questions, so this folder has no events of its own.

export {
  answerFact,
  type Board,
  type BoardEntry,
  boardOf,
  countNewFacts,
  mayChangeBoard,
  personsAnswers,
  standingReplies,
} from "./board.ts";
export { Conflict, conflictsOf } from "./conflicts.ts";
export { caveatOn, whyUnanswered } from "./doubt-words.ts";
export { FactEvent, type FactsState, factFolds, NO_FACTS } from "./events.ts";
export { calculationFact, Fact, sourceLabel } from "./fact.ts";
export { EngineName, Report, type ReportedRun, reportsOf, WordingCheck } from "./report.ts";
export {
  closestPassages,
  Doubt,
  Search,
  type SearchMethod,
  searchesMade,
  standingSearches,
  unansweredSearches,
} from "./searches.ts";
