import type { Command } from "./commands.ts";
import { tooLong } from "./escalation.ts";
import type { Event, Opening, RunOutcome } from "./events.ts";
import { evolve } from "./evolve.ts";
import { MAX_CLAIMS, MAX_TICKET_CHARACTERS } from "./limits.ts";
import { runnable } from "./owed.ts";
import { TRIAGE } from "./plan.ts";
import { escalate, nextStep, queueRuns } from "./schedule.ts";
import type { Ticket } from "./state.ts";
import { clipped } from "./words.ts";

/** All of a ticket's policy. A command that is late, repeated or out of place gives no events. */
export function decide(ticket: Ticket | undefined, command: Command, now: Date): Event[] {
  if (command.type === "OpenTicket") return ticket ? [] : open(command);
  if (!ticket) return [];

  switch (command.type) {
    case "EditTicket": {
      const text = storable(command.text);
      return ticket.status === "cancelled" || text === ticket.text ? [] : [{ type: "TicketEdited", text }];
    }
    case "AddFollowUp":
      if (ticket.followUps.some(({ ts }) => ts === command.ts)) return [];
      return [{ ...command, type: "FollowUpReceived", text: storable(command.text) }];
    case "ClaimRun":
      return claim(ticket, command.runId, now);
    case "ReleaseRun":
      return holdsRun(ticket, command) ? [{ type: "RunReleased", runId: command.runId, reason: command.reason }] : [];
    case "FinishRun":
      return holdsRun(ticket, command) ? finish(ticket, command.runId, command.outcome, now) : [];
    case "ResolveTicket":
      return ticket.status === "escalated" ? [{ ...command, type: "TicketResolved" }] : [];
    case "CancelTicket":
      return ["cancelled", "resolved"].includes(ticket.status) ? [] : [{ ...command, type: "TicketCancelled" }];
    case "StartCardPost":
      return [{ type: "CardPostStarted" }];
    case "RecordCard":
      return [{ ...command, type: "CardShown" }];
    case "WithholdCard":
      return [{ ...command, type: "CardWithheld" }];
  }
}

function storable(text: string): string {
  return clipped(text, MAX_TICKET_CHARACTERS).toWellFormed();
}

function open(opening: Opening): Event[] {
  const opened: Event = { ...opening, type: "TicketOpened", text: storable(opening.text) };
  if (opening.text.length > MAX_TICKET_CHARACTERS) return [opened, escalate(tooLong(opening.text.length))];
  return [opened, ...queueRuns(0, [{ agent: TRIAGE, prompt: "" }], null)];
}

function claim(ticket: Ticket, runId: string, now: Date): Event[] {
  const run = runnable(ticket).find(({ id }) => id === runId);
  if (!run) return [];
  if (run.attempt < MAX_CLAIMS) return [{ type: "RunClaimed", runId, attempt: run.attempt + 1 }];

  const reason = `${run.setback ?? "its worker stopped"} (tried ${MAX_CLAIMS} times).`;
  return finish(ticket, runId, { kind: "failed", reason }, now);
}

function holdsRun({ runs }: Ticket, { runId, attempt }: { runId: string; attempt: number }): boolean {
  return runs.some((run) => run.id === runId && run.status === "running" && run.attempt === attempt);
}

function finish(ticket: Ticket, runId: string, outcome: RunOutcome, now: Date): Event[] {
  const finished: Event = { type: "RunFinished", runId, outcome };
  return [finished, ...nextStep(evolve(ticket, { ...finished, at: now.toISOString() }), now)];
}
