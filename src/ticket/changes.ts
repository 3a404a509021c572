import { isProposal } from "./actions/index.ts";
import { redrawsFor } from "./delivery/index.ts";
import type { Escalation, NewEscalation } from "./escalations/index.ts";
import type { Decided, Event } from "./events.ts";
import { evolve } from "./evolve.ts";
import { isAside, isOnHold, openEscalations } from "./lookups.ts";
import { TRIAGING } from "./plans/index.ts";
import { type Assignment, type Run, runQueued } from "./runs/index.ts";
import type { Ticket } from "./state.ts";

/** Collects the events of one command. `ticket` is always the state after those added so far. */
export class Changes {
  readonly events: Decided[] = [];
  readonly now: Date;
  ticket: Ticket;

  constructor(ticket: Ticket, now: Date) {
    this.ticket = ticket;
    this.now = now;
  }

  add(event: Event): void {
    const redraws = redrawsFor(this.ticket, event);
    const decided = redraws.length > 0 ? { ...event, redraws } : event;
    this.events.push(decided);
    this.ticket = evolve(this.ticket, { ...decided, at: this.now.toISOString() });
  }

  queue(assignment: Assignment): void {
    this.add(runQueued(this.ticket, assignment));
  }

  queueTriage(): void {
    this.queue(TRIAGING);
  }

  /** Gives the new escalation's id. */
  escalate(escalation: NewEscalation): string {
    const escalationId = `esc-${this.ticket.escalations.length + 1}`;
    this.add({ type: "EscalationOpened", escalationId, ...escalation });
    return escalationId;
  }

  withdrawEscalations(which: (escalation: Escalation) => boolean, reason: string): void {
    for (const { id } of openEscalations(this.ticket).filter(which)) {
      this.add({ type: "EscalationWithdrawn", escalationId: id, reason });
    }
  }

  /** Also withdraws the questions that nobody else waits on, and the approvals that rest on them. */
  withdrawRuns(which: (run: Run) => boolean, reason: string): void {
    const runs = this.ticket.runs.filter((run) => run.status !== "withdrawn" && which(run));
    for (const { id } of runs) this.add({ type: "RunWithdrawn", runId: id, reason });

    if (runs.every(isAside)) return;

    const waiting = this.ticket.runs.flatMap(({ status, waits }) => (status === "parked" ? waits : []));
    this.withdrawEscalations((escalation) => {
      if (escalation.kind === "approval")
        return (
          runs.some(({ id }) => escalation.runIds.includes(id)) &&
          !(isProposal(escalation) && isOnHold(this.ticket, escalation))
        );
      return (
        escalation.kind === "question" &&
        escalation.cause !== "follow_up" &&
        !waiting.some(({ escalationId }) => escalationId === escalation.id)
      );
    }, reason);
  }
}
