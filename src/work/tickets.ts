import { EventEmitter } from "node:events";
import { LRUCache } from "lru-cache";
import type { Bus } from "../../queues/bus.ts";
import type { Job } from "../../queues/jobs.ts";
import type { Blackboard } from "../blackboard/blackboard.ts";
import type { Log } from "../common/log.ts";
import { type ShadowSettings, shadowFor } from "../compare/shadow.ts";
import type { Db } from "../store/database.ts";
import { type Change, loadTicket, loadTickets, openTicket, submitCommand, submitWithShadow } from "../store/journal.ts";
import { takeDueTickets } from "../store/ticket-index.ts";
import type { Command, OpenTicket } from "../ticket/commands.ts";
import { nextDeadline } from "../ticket/deadlines.ts";
import type { Opening } from "../ticket/events.ts";
import { shadowedId } from "../ticket/intake/index.ts";
import { specialistsOf } from "../ticket/lookups.ts";
import { type Effect, owed } from "../ticket/owed.ts";
import { GENERALIST, REVIEWER, TRIAGE } from "../ticket/plans/index.ts";
import { statusOf, type Ticket } from "../ticket/state.ts";
import { refOf } from "../ticket/views/index.ts";
import type { Timings } from "./timings.ts";

/** Only tickets with work owed are kept, and a worker has few of those in hand. */
const STATES_KEPT = { max: 500, ttl: 60_000, ttlAutopurge: false };

/** What differs from one ticket to the next. */
type Arrival = Pick<
  OpenTicket,
  "text" | "files" | "name" | "author" | "source" | "destinations" | "mayAct" | "helpdesk" | "isPreview"
>;

/** What a desk copies into each ticket that it opens. */
export type Terms = Omit<Opening, keyof Arrival>;

/** Everyone who has a queue of runs. */
export function agentsOf({ team }: Terms): string[] {
  return [TRIAGE, GENERALIST, REVIEWER, ...team];
}

export interface TicketsOptions {
  db: Db;
  bus: Bus;
  blackboard: Blackboard;
  /** Processes work only on their own lane's tickets, so `ask` never takes a job from the bot. */
  lane: string;
  terms: Terms;
  shadow: ShadowSettings;
  timings: Timings;
  log: Log;
}

interface Known {
  id: number;
  ticket: Ticket;
}

/** The only way to change a ticket: decide and commit first, then tell Redis. */
export interface Tickets {
  open(arrival: Arrival & Partial<Terms>): Promise<Change | undefined>;
  submit(ticketId: number, command: Command): Promise<Change | undefined>;
  /** Its shadow, if it has one, may have been taken for no request too. Gives the live ticket's change. */
  treatAsTicket(ticketId: number, by: string): Promise<Change | undefined>;
  /** As the journal has it now. */
  load(ticketId: number): Promise<Ticket | undefined>;
  /** Meets deadlines and sends overdue work again, which is all that recovery from a crash or a lost Redis takes. */
  sweep(): Promise<void>;
  /** Tells of each later state, whichever process made it, until the function that it gives is called. */
  watch(from: Known, listener: (ticket: Ticket) => void): () => void;
  until(from: Known, condition: (ticket: Ticket) => boolean, signal: AbortSignal): Promise<Ticket>;
  /** Every change that this process commits. */
  onChange(listener: (change: Change) => void): void;
}

export function createTickets({ db, bus, blackboard, lane, terms, shadow, timings, log }: TicketsOptions): Tickets {
  const { lookEveryMs, resendAfterMs } = timings;
  const changed = new EventEmitter().setMaxListeners(0);
  const states = new LRUCache<number, Ticket>(STATES_KEPT);
  const lastSubmitted = new Map<number, Promise<unknown>>();

  function jobFor(ticketId: number, ticket: Ticket, effect: Effect): Job {
    if (effect.type !== "run") return { ...effect, ticketId };
    if (shadowedId(ticket) !== null) return { ...effect, type: "shadow_run", ticketId };
    // A specialist may have been removed since. Its run must still reach a worker, which will fail it.
    return { ...effect, ticketId, agent: agentsOf(terms).includes(effect.agent) ? effect.agent : TRIAGE };
  }

  function publish(change: Change | undefined): Change | undefined {
    if (!change) return change;
    const { id, before, ticket, events } = change;
    const effects = owed(ticket);
    if (effects.length > 0) states.set(id, ticket);
    else states.delete(id);
    if (events.length === 0) return change;

    const alreadyOwed = new Set(before ? owed(before).map((effect) => JSON.stringify(effect)) : []);
    const sending = effects
      .filter((effect) => !alreadyOwed.has(JSON.stringify(effect)))
      .map((effect) => bus.send(jobFor(id, ticket, effect)));
    if (ticket.boardPosition > (before?.boardPosition ?? 0)) sending.push(blackboard.write(id, ticket));
    // Not awaited: Slack's acknowledgement must not wait on Redis, and the sweeper makes good a failure.
    Promise.all(sending).catch((error) => log.warn({ error, ticket: refOf(id) }, "Could not reach Redis"));

    const status = statusOf(ticket);
    if (shadowedId(ticket) === null && (!before || status !== statusOf(before)))
      log.info({ ticket: refOf(id), specialists: specialistsOf(ticket) }, `Ticket ${status}`);
    changed.emit(String(id), ticket);
    changed.emit("any", change);
    return change;
  }

  /** One at a time for each ticket, so that this process never loses a race to itself. */
  function submit(ticketId: number, command: Command): Promise<Change | undefined> {
    const run = async (): Promise<Change | undefined> =>
      publish(await submitCommand(db, ticketId, command, states.get(ticketId), resendAfterMs));
    const submitted = lastSubmitted.get(ticketId)?.then(run, run) ?? run();
    lastSubmitted.set(ticketId, submitted);
    return submitted.finally(() => lastSubmitted.get(ticketId) === submitted && lastSubmitted.delete(ticketId));
  }

  function watch({ id, ticket }: Known, listener: (ticket: Ticket) => void): () => void {
    let latest = ticket;
    function hear(told: Ticket | undefined): void {
      if (!told || told.position <= latest.position) return;
      latest = told;
      listener(told);
    }
    // A database that is away is tried again at the next look.
    const look = setInterval(() => loadTicket(db, id, latest).then(hear, () => {}), lookEveryMs);
    changed.on(String(id), hear);
    return () => {
      clearInterval(look);
      changed.off(String(id), hear);
    };
  }

  return {
    submit,
    watch,
    load: (ticketId) => loadTicket(db, ticketId, states.get(ticketId)),
    onChange: (listener) => void changed.on("any", listener),

    async open(arrival) {
      const opening = { ...terms, ...arrival };
      return (await openTicket(db, lane, opening, shadowFor(opening, shadow), resendAfterMs)).map(publish)[0];
    },

    async treatAsTicket(ticketId, by) {
      return (await submitWithShadow(db, ticketId, { type: "TreatAsTicket", by }, resendAfterMs)).map(publish)[0];
    },

    async sweep() {
      const due = await takeDueTickets(db, lane, resendAfterMs);
      for (const { id, ticket } of due.length > 0 ? await loadTickets(db, due) : []) {
        if ((nextDeadline(ticket) ?? Infinity) <= Date.now()) await submit(id, { type: "Tick" });
        await Promise.all(owed(ticket).map((effect) => bus.send(jobFor(id, ticket, effect))));
      }
    },

    async until(from, condition, signal) {
      if (condition(from.ticket)) return from.ticket;
      signal.throwIfAborted();
      return new Promise((resolve, reject) => {
        const stopWatching = watch(from, (ticket) => condition(ticket) && end(() => resolve(ticket)));
        const abort = (): void => end(() => reject(signal.reason));
        function end(settle: () => void): void {
          stopWatching();
          signal.removeEventListener("abort", abort);
          settle();
        }
        signal.addEventListener("abort", abort);
      });
    },
  };
}
