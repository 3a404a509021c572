import { boardOf, countNewFacts } from "./board.ts";
import { workingMs } from "./budget.ts";
import { isProposal, openEscalations } from "./escalation.ts";
import type { Recorded } from "./events.ts";
import { evolve } from "./evolve.ts";
import { outageOf, specialistsOf } from "./runs.ts";
import { isClosed, reportsOf, statusOf, type Ticket } from "./state.ts";
import { type Call, type Usage, usageOf } from "./usage.ts";

/** What a ticket took up to its first result, before any person had a hand in it. That is all that a shadow ever does. */
export interface FirstPass {
  at: string;
  /** It reached an answer or a proposal, and needed nobody for more than an approval. */
  answered: boolean;
  /** Priced with a warm cache: a shadow sees only a sample of tickets, so its own is colder than it would be live. */
  usage: Usage;
  seconds: number;
  specialists: number;
  /** Null when fewer than two specialists reported. */
  secondAddedFact: boolean | null;
  spoiled: "changed" | "failed" | "capped" | null;
}

/** Null while there is no result yet, and being taken for no request is none. It outlives erasure, so it must hold no text. */
export function firstPassOf(events: readonly Recorded[], calls: readonly Call[]): FirstPass | null {
  const erasure = events.find((event) => event.type === "TicketErased");
  if (erasure) return erasure.firstPass;

  let ticket: Ticket | undefined;
  for (const [index, event] of events.entries()) {
    ticket = evolve(ticket, event);
    // The events of one decision share a time, and the states between them were never anyone's to see.
    const decided = events[index + 1]?.at !== event.at;
    if (decided && ticket.noRequest === null && statusOf(ticket) !== "working") return measure(ticket, event.at, calls);
  }
  return null;
}

function measure(ticket: Ticket, at: string, calls: readonly Call[]): FirstPass {
  const [first, ...later] = reportsOf(ticket);
  const firstsBoard = boardOf({ ...ticket, runs: first ? [first.run] : [] });
  return {
    at,
    answered: !isClosed(ticket) && openEscalations(ticket).every(isProposal),
    usage: usageOf(calls.filter((call) => call.at <= at).map((call) => ({ ...call, microUsd: call.warmMicroUsd }))),
    seconds: workingMs(ticket) / 1_000,
    specialists: specialistsOf(ticket).length,
    secondAddedFact: later.length > 0 ? later.some(({ report }) => countNewFacts(firstsBoard, report.facts) > 0) : null,
    spoiled: whySpoiled(ticket),
  };
}

/** Running out of a ticket's own budget or turns is a true result. An outage, or the day's cap, says nothing of the mode. */
function whySpoiled(ticket: Ticket): FirstPass["spoiled"] {
  if (ticket.revision > 1 || isClosed(ticket) || ticket.escalations.some(({ decided }) => decided)) return "changed";
  if (ticket.escalations.some(({ cause }) => cause === "dayUsd")) return "capped";
  return outageOf(ticket) || ticket.runs.some(({ setback }) => setback !== null) ? "failed" : null;
}
