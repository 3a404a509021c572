import { applyRemedyCommand, approve, markChecksDue, recordCheck } from "./actions/index.ts";
import { MAX_TICKET_CHARACTERS } from "./budget/index.ts";
import { Changes } from "./changes.ts";
import type { Command, Decide, OpenTicket } from "./commands.ts";
import { recordDelivery } from "./delivery/index.ts";
import {
  announceOutcomes,
  type Escalation,
  meetDeadlines,
  overRate,
  recordDecision,
  tooLong,
} from "./escalations/index.ts";
import type { Decided, Event } from "./events.ts";
import { evolve } from "./evolve.ts";
import { missConversation, planNotes, recordConversation, repeatCard } from "./helpdesk/index.ts";
import { followIncident, investigateIncident, leaveEndedIncident, leaveIncident } from "./incidents/index.ts";
import {
  addFollowUp,
  cancelTicket,
  changeFollowUp,
  closeTicket,
  editPost,
  giveFeedback,
  recordReadings,
  saveAsArticle,
  setFiles,
  slackSourceOf,
  syncThread,
  takeOver,
  treatAsTicket,
} from "./intake/index.ts";
import { findEscalation } from "./lookups.ts";
import { timeOutWaits } from "./peer-questions/index.ts";
import { advance, grantMore, propose, redirectTo, redoOverruledWork, resumeParked, takeAnswer } from "./plans/index.ts";
import { redactPlan, storable, storableDecision } from "./privacy/index.ts";
import { askPerson, respondToInstructions, respondToRewrites } from "./replies/index.ts";
import { applyRunCommand, claimRun } from "./runs/index.ts";
import type { Ticket } from "./state.ts";
import { answerOf, draftOf } from "./views/index.ts";

/** An erased ticket only finishes its actions and blanks its messages. Any other command could bring words back. */
const AFTER_ERASURE: ReadonlySet<Command["type"]> = new Set([
  "ClaimRemedy",
  "StartAction",
  "EndAction",
  "EndRemedy",
  "RecordCheck",
  "Decide",
  "RecordRefusal",
  "Tick",
  "RecordDelivery",
]);

/** Turns a command into events. One that is late, repeated or out of place gives none. */
export function decide(ticket: Ticket | undefined, command: Command, now: Date): Decided[] {
  if (command.type === "OpenTicket") return ticket ? [] : open(command, now);
  if (!ticket || (ticket.erased && !AFTER_ERASURE.has(command.type))) return [];

  const changes = new Changes(ticket, now);
  apply(changes, command);
  leaveEndedIncident(changes);
  respondToRewrites(changes);
  respondToInstructions(changes);
  announceOutcomes(changes);
  if (changes.events.length > 0 && command.type !== "RecordDelivery")
    planNotes(changes, () => answerOf(changes.ticket));
  return changes.events;
}

function open({ files, ...opening }: OpenTicket, now: Date): Decided[] {
  const plan = opening.plan && { plan: redactPlan(opening.plan, storable) };
  const opened: Event = { ...opening, ...plan, type: "TicketOpened", text: storable(opening.text) };
  const changes = new Changes(evolve(undefined, { ...opened, at: now.toISOString() }), now);
  setFiles(changes, null, files);
  if (opening.text.length > MAX_TICKET_CHARACTERS) changes.escalate(tooLong(opening.text.length));
  else if (opening.overRate) changes.escalate(overRate(opening.limits));
  else changes.queueTriage();
  return [opened, ...changes.events];
}

function apply(changes: Changes, command: Exclude<Command, OpenTicket>): void {
  const { ticket } = changes;
  // When the ticket is a reply, the post that heads its thread is not part of it.
  const headsThread = !slackSourceOf(ticket)?.replyTs;
  switch (command.type) {
    case "EditTicket":
      if (headsThread) editPost(changes, command);
      return;
    case "AddFollowUp":
      addFollowUp(changes, command);
      return;
    case "ChangeFollowUp":
      changeFollowUp(changes, command);
      return;
    case "SyncThread":
      syncThread(changes, command);
      return;
    case "RecordReadings":
      recordReadings(changes, command.readings);
      return;
    case "CancelTicket":
      if (headsThread) cancelTicket(changes, command.reason);
      return;
    case "TreatAsTicket":
      treatAsTicket(changes, command.by);
      return;
    case "TakeOver":
      takeOver(changes, command.by);
      return;
    case "AskPerson":
      askPerson(changes, command.replyTs);
      return;
    case "SaveArticle":
      saveAsArticle(changes, command);
      return;
    case "RecordConversation":
      recordConversation(changes, command, draftOf(ticket)?.text);
      return;
    case "MissConversation":
      missConversation(changes, command.reason, command.mayPass);
      return;
    case "RepeatCard":
      repeatCard(changes, command.thread);
      return;
    case "FollowIncident":
      followIncident(changes, command);
      return;
    case "LeaveIncident":
      leaveIncident(changes, command);
      return;
    case "InvestigateIncident":
      investigateIncident(changes, command.agent);
      return;
    case "GiveFeedback":
      giveFeedback(changes, command);
      return;

    case "ClaimRun":
      claimRun(changes, command.runId);
      return;
    case "Delegate":
    case "AskAgent":
    case "AnswerAgent":
    case "ReceiveMessages":
    case "ReleaseRun":
    case "FinishRun":
      applyRunCommand(changes, command);
      return;

    case "Decide": {
      // A deadline that has passed counts, even if the sweeper has not yet come by.
      tick(changes);
      const decide = { ...command, decision: storableDecision(ticket, command) };
      const escalation = recordDecision(changes, decide);
      if (escalation) applyDecision(changes, escalation, decide);
      return;
    }
    case "RecordRefusal":
      if (findEscalation(ticket, command.escalationId)) changes.add({ ...command, type: "DecisionRefused" });
      return;

    case "Propose":
      propose(changes, command);
      return;
    case "ClaimRemedy":
    case "StartAction":
    case "EndAction":
    case "EndRemedy":
    case "RecordCheck":
      if (command.type === "RecordCheck") recordCheck(changes, command);
      else applyRemedyCommand(changes, command);
      if (changes.events.some(({ type }) => type === "RemedyEnded")) advance(changes);
      return;

    case "RecordDelivery":
      recordDelivery(changes, command.event);
      return;
    case "Tick":
      tick(changes);
      return;
    default:
      command satisfies never;
  }
}

function applyDecision(changes: Changes, escalation: Escalation, { by, controls, decision }: Decide): void {
  switch (decision.type) {
    case "answer":
      takeAnswer(changes, escalation.id, decision.text);
      return;
    case "approve":
      if (escalation.kind === "approval") approve(changes, escalation, decision, controls.approvers.get(by.id) ?? []);
      return;
    case "reject":
      advance(changes);
      return;
    case "choose":
      if (escalation.kind === "conflict") redoOverruledWork(changes, escalation.conflict, decision.side);
      return;
    case "grant":
      if (escalation.kind === "budget") grantMore(changes, escalation, decision.amount);
      return;
    case "redirect":
      redirectTo(changes, decision.specialist, decision.hint);
      return;
    case "take_over":
      takeOver(changes, by.id);
      return;
    case "resolve":
      if (decision.article) changes.add({ type: "ArticleSaved", by, ...decision.article, body: decision.text });
      closeTicket(
        changes,
        { type: "TicketResolved", by: by.id, resolution: decision.text },
        "The ticket was resolved.",
      );
      return;
    default:
      decision satisfies never;
  }
}

function tick(changes: Changes): void {
  meetDeadlines(changes);
  markChecksDue(changes);
  timeOutWaits(changes);
  resumeParked(changes);
}
