import { rulesOf } from "../escalations/index.ts";
import type { Recorded } from "../events.ts";
import type { Fact, Report } from "../facts/index.ts";
import type { Attachment, Reading } from "../intake/index.ts";
import type { Plan, Review, Task } from "../plans/index.ts";
import type { ReplyMeaning } from "../replies/index.ts";
import type { RunOutcome } from "../runs/index.ts";
import type { ReplyErased } from "./events.ts";

/** What stands where a deleted reply, or something written from it, had words. */
const REMOVED = "[deleted]";
const NO_RESPONSE = "This was removed, because a reply that it drew on was deleted.";

/** What is known of one deleted reply from the whole journal. */
interface Reach {
  ts: string;
  runIds: ReadonlySet<string>;
  fileIds: ReadonlySet<string>;
  /** The answers that were taken from its words, by their question. A choice is Backline's own wording, so it stays. */
  answers: ReadonlyMap<string, string>;
}

/** The journal without a deleted reply's words, or anything written from them. Every event keeps its place. */
export function withoutReply(journal: readonly Recorded[], erased: ReplyErased): Recorded[] {
  const end = journal.findLastIndex((event) => event.type === "ReplyErased" && event.ts === erased.ts);
  const reach = reachOf(journal, erased);
  let position = 0;
  return journal.map((event, index) => {
    if (!event.implied) position++;
    const couldQuote = erased.since !== null && position > erased.since;
    return index < end ? withoutIt(event, reach, couldQuote) : event;
  });
}

function reachOf(journal: readonly Recorded[], { ts, runIds }: ReplyErased): Reach {
  const files = journal.flatMap((event) => (event.type === "FilesAttached" ? [event] : []));
  const latest = new Map(files.map(({ replyTs, files }) => [replyTs, files]));
  const stillShared = [...latest.values()].flat().map(({ id }) => id);
  const own = files.flatMap(({ replyTs, files }) => (replyTs === ts ? files.map(({ id }) => id) : []));

  const isChoice = (escalationId: string, text: string): boolean =>
    journal.some(
      (event) =>
        event.type === "EscalationOpened" &&
        event.escalationId === escalationId &&
        event.kind === "question" &&
        event.choices.includes(text),
    );
  const answers = journal
    .flatMap((event) => (event.type === "RunFinished" && event.outcome.kind === "read" ? event.outcome.replies : []))
    .flatMap((meaning) => (meaning.ts === ts && meaning.answers ? [meaning.answers] : []))
    .filter(({ escalationId, text }) => !isChoice(escalationId, text));
  return {
    ts,
    runIds: new Set(runIds),
    fileIds: new Set(own.filter((id) => !stillShared.includes(id))),
    answers: new Map(answers.map(({ escalationId, text }) => [escalationId, text])),
  };
}

/** `couldQuote`: the event came after the reply had become part of the ticket. */
function withoutIt(event: Recorded, reach: Reach, couldQuote: boolean): Recorded {
  const { ts, runIds, fileIds, answers } = reach;
  switch (event.type) {
    case "FollowUpReceived":
    case "FollowUpChanged":
      return event.ts === ts ? { ...event, text: blank(event.text) } : event;
    case "FilesAttached":
      return event.replyTs === ts ? { ...event, files: event.files.map(blankFile) } : event;
    case "AttachmentsRead":
      return { ...event, readings: event.readings.map((one) => (fileIds.has(one.file.id) ? blankReading(one) : one)) };
    case "RunQueued": {
      if (!runIds.has(event.runId)) return event;
      const redo = event.redo && { redo: { feedback: event.redo.feedback.map(blank) } };
      return { ...event, task: blankTask(event.task), ...redo };
    }
    case "RunFinished": {
      const { outcome } = event;
      if (outcome.kind !== "read")
        return runIds.has(event.runId) ? { ...event, outcome: blankOutcome(outcome) } : event;
      const replies = outcome.replies.map((meaning) => blankMeaning(meaning, reach, couldQuote));
      return { ...event, outcome: { ...outcome, replies } };
    }
    case "DelegationRefused":
      return runIds.has(event.runId) ? { ...event, reason: REMOVED } : event;
    case "AgentAsked":
      return runIds.has(event.from) ? { ...event, topic: REMOVED, payload: REMOVED } : event;
    case "AgentReplied":
      return runIds.has(event.by) ? { ...event, facts: event.facts.map(blankFact) } : event;
    case "Responded":
      // A note is in Backline's own fixed words.
      if (event.gives === "note" || !(couldQuote || event.replyTs === ts)) return event;
      return { ...event, gives: "note", note: NO_RESPONSE, words: "", facts: [], closest: [] };
    case "EscalationOpened":
      if (event.cause === "follow_up") return event.about === ts ? { ...event, reason: REMOVED } : event;
      return couldQuote ? blankEscalation(event) : event;
    case "EscalationDecided":
      if (event.decision.type !== "answer" || answers.get(event.escalationId) !== event.decision.text) return event;
      return { ...event, decision: { type: "answer", text: REMOVED } };
    case "ApprovalRenewed":
      return couldQuote ? { ...event, facts: event.facts.map(blankUnlessOnRecord) } : event;
    case "NotePlanned":
      return couldQuote ? { ...event, says: REMOVED } : event;
    case "PlanAdopted":
      return couldQuote && event.goal ? { ...event, goal: REMOVED } : event;
    case "ReworkOrdered":
      return couldQuote ? { ...event, ...blankReview(event) } : event;
    case "DelegationDenied":
      return couldQuote ? { ...event, tasks: event.tasks.map(blankTask) } : event;
    default:
      return event;
  }
}

/** Empty stays empty, since rules tell having words from having none. */
function blank(text: string): string {
  return text === "" ? "" : REMOVED;
}

function blankFile({ id }: Attachment): Attachment {
  return { id, name: REMOVED, source: { kind: "gone" } };
}

function blankReading({ file }: Reading): Reading {
  return { file: blankFile(file), kind: "skipped", reason: "its reply was deleted" };
}

/** An article's passage stays. Any other fact may echo a question, an answer, a file or a tool's arguments. */
function blankFact(fact: Fact): Fact {
  return fact.article ? fact : { key: "deleted", value: REMOVED, source: "deleted", title: REMOVED };
}

/** An approval keeps the billing records that it was decided on. */
function blankUnlessOnRecord(fact: Fact): Fact {
  return /^(invoice|subscription|credit):/.test(fact.source) ? fact : blankFact(fact);
}

function blankTask(task: Task): Task {
  const { prompt, queries, wishes } = task;
  return {
    ...task,
    prompt: blank(prompt),
    ...(queries && { queries: queries.map(blank) }),
    ...(wishes && { wishes: { ...wishes, asked: wishes.asked.map((wish) => ({ ...wish, words: REMOVED })) } }),
  };
}

function blankMeaning(meaning: ReplyMeaning, { ts, answers }: Reach, couldQuote: boolean): ReplyMeaning {
  const isOwn = meaning.ts === ts;
  const given = meaning.answers;
  return {
    ...meaning,
    ...(isOwn && given && answers.has(given.escalationId) && { answers: { ...given, text: REMOVED } }),
    ...((isOwn || couldQuote) && meaning.task && { task: blankTask(meaning.task) }),
  };
}

function blankPlan(plan: Plan): Plan {
  const { goal, tasks, unowned, searches, questionForCustomer } = plan;
  return {
    ...plan,
    tasks: tasks.map(blankTask),
    unowned: unowned && REMOVED,
    ...(goal && { goal: REMOVED }),
    ...(searches && { searches: searches.map((search) => ({ ...search, question: REMOVED })) }),
    ...(questionForCustomer && { questionForCustomer: REMOVED }),
  };
}

function blankReport(report: Report): Report {
  const { facts, recommendation, reply, notChecked, reason, greeting, translation } = report;
  return {
    ...report,
    facts: facts.map(blankFact),
    recommendation: blank(recommendation),
    reply: blank(reply),
    notChecked: notChecked.map(blank),
    ...(reason && { reason: REMOVED }),
    ...(greeting && { greeting: REMOVED }),
    ...(translation && { translation: REMOVED }),
  };
}

function blankReview({ objections }: Review): Review {
  return { objections: objections.map(({ taskId }) => ({ taskId, feedback: REMOVED })) };
}

function blankOutcome(outcome: RunOutcome): RunOutcome {
  switch (outcome.kind) {
    case "planned":
      return { ...outcome, plan: blankPlan(outcome.plan) };
    case "reported":
      return { ...outcome, report: blankReport(outcome.report) };
    case "reviewed":
      return { ...outcome, ...blankReview(outcome) };
    case "composed":
      return { ...outcome, reply: REMOVED, ...(outcome.translation && { translation: REMOVED }) };
    // Code words the reason for an outage, and the weekly report reads it.
    case "failed":
      return outcome.outside ? outcome : { ...outcome, reason: REMOVED };
    default:
      return outcome;
  }
}

function blankEscalation(event: Recorded & { type: "EscalationOpened" }): Recorded {
  const words = { reason: REMOVED, ...(event.about && { about: REMOVED }) };
  switch (event.kind) {
    case "budget":
      return event;
    case "handover":
      return rulesOf(event).followsFindings ? { ...event, ...words } : event;
    case "question":
      return event.cause === "confirm_account" ? event : { ...event, ...words, choices: event.choices.map(blank) };
    case "conflict": {
      const sides = event.conflict.sides.map((side) => ({ ...side, says: REMOVED, sources: [] }));
      return { ...event, reason: REMOVED, conflict: { ...event.conflict, subject: REMOVED, sides } };
    }
    case "approval":
      return event.proposedBy ? event : { ...event, reason: REMOVED, facts: event.facts.map(blankUnlessOnRecord) };
  }
}
