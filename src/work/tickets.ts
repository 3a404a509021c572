import { EventEmitter } from "node:events";
import type { Bus } from "../../queues/bus.ts";
import type { Blackboard } from "../blackboard/blackboard.ts";
import type { Log } from "../common/log.ts";
import type { Db } from "../store/database.ts";
import { type Change, loadJournals, openTicket, submitCommand, takeDueTickets } from "../store/journal.ts";
import type { Command } from "../ticket/commands.ts";
import type { Opening } from "../ticket/events.ts";
import { replay } from "../ticket/evolve.ts";
import { type Effect, owed } from "../ticket/owed.ts";
import { TRIAGE } from "../ticket/plan.ts";
import { specialistsOf } from "../ticket/state.ts";
import { refOf } from "../ticket/view.ts";

/** What a desk pins on each ticket that it opens. */
export type Terms = Omit<Opening, "text" | "name" | "slack">;

export interface TicketsOptions {
  db: Db;
  bus: Bus;
  blackboard: Blackboard;
  /** Processes work only on their own lane's tickets, so `ask` never takes a job from the bot. */
  lane: string;
  terms: Terms;
  log: Log;
}

/** The only way to change a ticket: decide and commit first, then tell Redis. */
export interface Tickets {
  open(opening: Pick<Opening, "text" | "name" | "slack"> & Partial<Terms>): Promise<Change | undefined>;
  submit(ticketId: number, command: Command): Promise<Change | undefined>;
  /** Sends overdue work again, which is all that recovery from a crash or a lost Redis takes. */
  sweep(): Promise<void>;
  /** Emits a ticket's id when this process ends its work. */
  finished: EventEmitter;
}

export function createTickets({ db, bus, blackboard, lane, terms, log }: TicketsOptions): Tickets {
  const finished = new EventEmitter().setMaxListeners(0);

  function send(ticketId: number, effect: Effect): Promise<void> {
    if (effect.type === "card") return bus.sendCard({ ticketId });
    // A specialist may have been removed since. Its run must still reach a worker, which will fail it.
    const queue = terms.team.includes(effect.agent) ? effect.agent : TRIAGE;
    return bus.sendRun(queue, { ticketId, runId: effect.runId });
  }

  function publish(change: Change | undefined): Change | undefined {
    if (!change || change.events.length === 0) return change;

    const { id, before, ticket } = change;
    const alreadyOwed = new Set(before ? owed(before).map((effect) => JSON.stringify(effect)) : []);
    const sending = owed(ticket)
      .filter((effect) => !alreadyOwed.has(JSON.stringify(effect)))
      .map((effect) => send(id, effect));
    if (ticket.boardPosition > (before?.boardPosition ?? 0)) sending.push(blackboard.write(id, ticket));
    // Not awaited: Slack's acknowledgement must not wait on Redis, and the sweeper makes good a failure.
    Promise.all(sending).catch((error) => log.warn({ error, ticket: refOf(id) }, "Could not reach Redis"));

    if (ticket.status !== before?.status) {
      const { status, escalation } = ticket;
      log.info({ ticket: refOf(id), specialists: specialistsOf(ticket), cause: escalation?.cause }, `Ticket ${status}`);
      if (status !== "working") finished.emit(String(id));
    }
    return change;
  }

  return {
    finished,
    open: async (opening) => publish(await openTicket(db, lane, { ...terms, ...opening })),
    submit: async (ticketId, command) => publish(await submitCommand(db, ticketId, command)),
    async sweep() {
      const due = await takeDueTickets(db, lane);
      if (due.length === 0) return;
      for (const [id, events] of await loadJournals(db, due)) {
        const ticket = replay(events);
        if (ticket) await Promise.all(owed(ticket).map((effect) => send(id, effect)));
      }
    },
  };
}
