import { type Escalation, type Need, openEscalations } from "./escalation.ts";
import type { Event } from "./events.ts";
import { evolve } from "./evolve.ts";
import type { Assignment, Run } from "./runs.ts";
import type { Ticket } from "./state.ts";

/** The events of one decision. `ticket` is always the state after those added so far, so each rule sees the last one's work. */
export class Draft {
  readonly events: Event[] = [];
  readonly now: Date;
  ticket: Ticket;

  constructor(ticket: Ticket, now: Date) {
    this.ticket = ticket;
    this.now = now;
  }

  add(event: Event): void {
    this.events.push(event);
    this.ticket = evolve(this.ticket, { ...event, at: this.now.toISOString() });
  }

  queue(assignment: Assignment): void {
    this.add({ type: "RunQueued", runId: `run-${this.ticket.runs.length + 1}`, ...assignment });
  }

  /** Gives the new escalation's id. */
  escalate(need: Need): string {
    const escalationId = `esc-${this.ticket.escalations.length + 1}`;
    this.add({ type: "EscalationOpened", escalationId, ...need });
    return escalationId;
  }

  withdrawEscalations(which: (escalation: Escalation) => boolean, reason: string): void {
    for (const { id } of openEscalations(this.ticket).filter(which)) {
      this.add({ type: "EscalationWithdrawn", escalationId: id, reason });
    }
  }

  /** Takes with them the questions that nobody else waits on, and the approvals that rest on them. */
  withdrawRuns(which: (run: Run) => boolean, reason: string): void {
    const runs = this.ticket.runs.filter((run) => run.status !== "withdrawn" && which(run));
    for (const { id } of runs) this.add({ type: "RunWithdrawn", runId: id, reason });

    const waiting = this.ticket.runs.flatMap(({ status, waits }) => (status === "parked" ? waits : []));
    this.withdrawEscalations((escalation) => {
      if (escalation.kind === "approval") return runs.some(({ id }) => escalation.runIds.includes(id));
      return escalation.kind === "question" && !waiting.some(({ escalationId }) => escalationId === escalation.id);
    }, reason);
  }
}
