import { EventEmitter, on } from "node:events";
import type { Bus } from "../../queues/bus.ts";
import type { Blackboard } from "../blackboard/blackboard.ts";
import type { Log } from "../common/log.ts";
import { type ShadowSettings, shadowFor } from "../compare/shadow.ts";
import type { Db } from "../store/database.ts";
import { type Change, loadTicket, loadTickets, openTicket, submitCommand, takeDueTickets } from "../store/journal.ts";
import type { Command } from "../ticket/commands.ts";
import { nextDeadline } from "../ticket/deadlines.ts";
import type { Opening } from "../ticket/events.ts";
import { type Effect, owed } from "../ticket/owed.ts";
import { GENERALIST, REVIEWER, TRIAGE } from "../ticket/plan.ts";
import { specialistsOf } from "../ticket/runs.ts";
import { statusOf, type Ticket } from "../ticket/state.ts";
import { refOf } from "../ticket/view.ts";

/** How often a waiting process reads the journal for what other processes have done. */
const LOOK_EVERY_MS = 1_000;

type Post = Pick<Opening, "text" | "files" | "name" | "slack" | "replyTs" | "author">;

/** What a desk pins on each ticket that it opens. */
export type Terms = Omit<Opening, keyof Post | "shadowOf">;

export interface TicketsOptions {
  db: Db;
  bus: Bus;
  blackboard: Blackboard;
  /** Processes work only on their own lane's tickets, so `ask` never takes a job from the bot. */
  lane: string;
  terms: Terms;
  shadow: ShadowSettings;
  log: Log;
}

/** The only way to change a ticket: decide and commit first, then tell Redis. */
export interface Tickets {
  open(opening: Post & Partial<Terms>): Promise<Change | undefined>;
  submit(ticketId: number, command: Command): Promise<Change | undefined>;
  /** Meets deadlines and sends overdue work again, which is all that recovery from a crash or a lost Redis takes. */
  sweep(): Promise<void>;
  /** Waits, from a state already known, for one that meets the condition. */
  until(
    from: { id: number; ticket: Ticket },
    condition: (ticket: Ticket) => boolean,
    signal: AbortSignal,
  ): Promise<Ticket>;
}

export function createTickets({ db, bus, blackboard, lane, terms, shadow, log }: TicketsOptions): Tickets {
  const changed = new EventEmitter().setMaxListeners(0);

  function send(ticketId: number, { shadowOf }: Ticket, effect: Effect): Promise<void> {
    if (effect.type === "post") return bus.sendPosts({ ticketId });
    if (effect.type === "remedy") return bus.sendRemedy({ ticketId, escalationId: effect.escalationId });
    if (shadowOf !== null) return bus.sendShadowRun({ ticketId, runId: effect.runId }, effect.leg);
    // A specialist may have been removed since. Its run must still reach a worker, which will fail it.
    const queue = [...terms.team, GENERALIST, REVIEWER].includes(effect.agent) ? effect.agent : TRIAGE;
    return bus.sendRun(queue, { ticketId, runId: effect.runId }, effect.leg);
  }

  function publish(change: Change | undefined): Change | undefined {
    if (!change || change.events.length === 0) return change;

    const { id, before, ticket } = change;
    const alreadyOwed = new Set(before ? owed(before).map((effect) => JSON.stringify(effect)) : []);
    const sending = owed(ticket)
      .filter((effect) => !alreadyOwed.has(JSON.stringify(effect)))
      .map((effect) => send(id, ticket, effect));
    if (ticket.boardPosition > (before?.boardPosition ?? 0)) sending.push(blackboard.write(id, ticket));
    // Not awaited: Slack's acknowledgement must not wait on Redis, and the sweeper makes good a failure.
    Promise.all(sending).catch((error) => log.warn({ error, ticket: refOf(id) }, "Could not reach Redis"));

    const status = statusOf(ticket);
    if (ticket.shadowOf === null && (!before || status !== statusOf(before)))
      log.info({ ticket: refOf(id), specialists: specialistsOf(ticket) }, `Ticket ${status}`);
    changed.emit(String(id), ticket);
    return change;
  }

  async function submit(ticketId: number, command: Command): Promise<Change | undefined> {
    return publish(await submitCommand(db, ticketId, command));
  }

  return {
    submit,
    async open(post) {
      const opening = { ...terms, ...post, shadowOf: null };
      return (await openTicket(db, lane, opening, shadowFor(opening, shadow))).map(publish)[0];
    },

    async sweep() {
      const due = await takeDueTickets(db, lane);
      for (const { id, ticket } of due.length > 0 ? await loadTickets(db, due) : []) {
        if ((nextDeadline(ticket) ?? Infinity) <= Date.now()) await submit(id, { type: "Tick" });
        await Promise.all(owed(ticket).map((effect) => send(id, ticket, effect)));
      }
    },

    async until({ id, ticket: known }, condition, signal) {
      if (condition(known)) return known;
      const look = setInterval(() => changed.emit(String(id)), LOOK_EVERY_MS);
      try {
        for await (const [told] of on(changed, String(id), { signal })) {
          const ticket: Ticket | undefined = told ?? (await loadTicket(db, id));
          if (ticket && ticket.position >= known.position && condition(ticket)) return ticket;
        }
        throw new Error("The stream of changes ended, which only an abort can make it do.");
      } finally {
        clearInterval(look);
      }
    },
  };
}
