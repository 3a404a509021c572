import { timeOutWaits } from "./asks.ts";
import { attach, recordReadings, setFiles } from "./attachments.ts";
import type { Command, Decide } from "./commands.ts";
import { handOverUnconfirmed } from "./confirmation.ts";
import { deadlinesOf } from "./deadlines.ts";
import { takeDecision } from "./decisions.ts";
import { Draft } from "./draft.ts";
import { findEscalation, openEscalations } from "./escalation.ts";
import type { Event, Opening } from "./events.ts";
import { evolve } from "./evolve.ts";
import { MAX_TICKET_CHARACTERS } from "./limits.ts";
import { handover, overRate, tooLong } from "./needs.ts";
import { treatAsTicket } from "./no-request.ts";
import { resumeParked } from "./parking.ts";
import { isCurrent } from "./posts.ts";
import { workOnRemedy } from "./remedy.ts";
import { claimRun, heedRun } from "./run-commands.ts";
import { TRIAGING } from "./runs.ts";
import { ERASED, reportsOf, type Ticket } from "./state.ts";
import { cancel, changeFollowUp, edit, followUp, storable } from "./thread.ts";
import { bareCallResult } from "./tombstone.ts";
import { abandonOverdueCalls } from "./tool-calls.ts";
import { rewordDecision, rewordPlan } from "./typed.ts";

/** An erased ticket only finishes moving money and blanks its posts. Any other command could bring words back. */
const AFTER_ERASURE: ReadonlySet<Command["type"]> = new Set([
  "ClaimRemedy",
  "StartAction",
  "EndAction",
  "EndRemedy",
  "EndToolCall",
  "Decide",
  "RecordRefusal",
  "Tick",
  "RecordPost",
]);

/** All of a ticket's policy. A command that is late, repeated or out of place gives no events. */
export function decide(ticket: Ticket | undefined, command: Command, now: Date): Event[] {
  if (command.type === "OpenTicket") return ticket ? [] : open(command, now);
  if (!ticket || (ticket.erased && !AFTER_ERASURE.has(command.type))) return [];

  const draft = new Draft(ticket, now);
  const lateResult = ticket.erased && command.type === "EndToolCall";
  apply(draft, lateResult ? { ...command, result: bareCallResult(command.result) } : command);
  return draft.events;
}

function open({ files, ...opening }: Opening, now: Date): Event[] {
  const plan = opening.plan && { plan: rewordPlan(opening.plan, storable) };
  const opened: Event = { ...opening, ...plan, type: "TicketOpened", text: storable(opening.text) };
  const draft = new Draft(evolve(undefined, { ...opened, at: now.toISOString() }), now);
  setFiles(draft, null, files);
  if (opening.text.length > MAX_TICKET_CHARACTERS) draft.escalate(tooLong(opening.text.length));
  else if (opening.overRate) draft.escalate(overRate(opening.limits));
  else draft.queue(TRIAGING);
  return [opened, ...draft.events];
}

function apply(draft: Draft, command: Exclude<Command, { type: "OpenTicket" }>): void {
  const { ticket } = draft;
  switch (command.type) {
    case "EditTicket":
      if (!ticket.replyTs) edit(draft, command.text, command.byApp);
      attach(draft, command.files);
      return;
    case "AddFollowUp":
      followUp(draft, command);
      attach(draft, command.files);
      return;
    case "ChangeFollowUp":
      changeFollowUp(draft, command);
      attach(draft, command.files);
      return;
    case "RecordReadings":
      recordReadings(draft, command.readings);
      return;
    case "CancelTicket":
      if (!ticket.replyTs) cancel(draft, command.reason);
      return;
    case "TreatAsTicket":
      treatAsTicket(draft, command.by);
      return;
    case "ClaimRun":
      claimRun(draft, command.runId);
      return;
    case "Decide":
      // A deadline that has passed counts, even if the sweeper has not yet come by.
      tick(draft);
      takeDecision(draft, { ...command, decision: storableDecision(ticket, command) });
      return;
    case "RecordRefusal":
      if (findEscalation(ticket, command.escalationId)) draft.add({ ...command, type: "DecisionRefused" });
      return;
    case "GiveFeedback": {
      const { by, helped } = command;
      const reason = command.reason && storable(command.reason);
      const repeated = ticket.feedback.some(
        (was) => was.by.id === by.id && was.helped === helped && was.reason === reason,
      );
      if (!repeated && reportsOf(ticket).length > 0) draft.add({ type: "FeedbackGiven", by, helped, reason });
      return;
    }
    case "Tick":
      tick(draft);
      return;
    case "RecordPost":
      if (isCurrent(ticket, command.event)) draft.add(command.event);
      return;
    default:
      if ("runId" in command) heedRun(draft, command);
      else workOnRemedy(draft, command);
      return;
  }
}

function storableDecision(ticket: Ticket, { escalationId, decision }: Decide): Decide["decision"] {
  if (ticket.erased)
    return decision.type === "resolve" ? { type: "resolve", text: ERASED } : rewordDecision(decision, () => ERASED);
  const escalation = findEscalation(ticket, escalationId);
  // A choice was picked and not typed, and must still match its question.
  const picked = escalation?.kind === "question" && escalation.choices.length > 0;
  return picked ? decision : rewordDecision(decision, storable);
}

/** After downtime only the latest step that is due is taken: nobody needs a reminder of what has expired. */
function tick(draft: Draft): void {
  for (const escalation of openEscalations(draft.ticket)) {
    const { id: escalationId } = escalation;
    const step = deadlinesOf(escalation, draft.ticket).findLast(({ at }) => at <= draft.now.getTime())?.step;
    if (step === "expiry") {
      draft.add({ type: "EscalationExpired", escalationId });
      handOverUnconfirmed(draft, escalation);
      if (escalation.kind === "approval" && escalation.call)
        draft.escalate(handover("expired", `Nobody decided in time, so ${escalation.call.tool} was not called.`));
      else if (escalation.kind === "approval")
        draft.escalate(
          handover(
            "expired",
            "Nobody decided on the approval in time, so nothing was done. Reply here to have it put again.",
          ),
        );
    } else if (step) {
      draft.add({ type: "EscalationNudged", escalationId, step });
    }
  }
  abandonOverdueCalls(draft);
  timeOutWaits(draft);
  resumeParked(draft);
}
