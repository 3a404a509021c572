import { isProposal } from "../actions/index.ts";
import { type FirstPass, type ModelCall, usageOf, workingMs } from "../budget/index.ts";
import type { Recorded } from "../events.ts";
import { evolve } from "../evolve.ts";
import { boardOf, countNewFacts, reportsOf } from "../facts/index.ts";
import { openEscalations, specialistsOf } from "../lookups.ts";
import { outageOf } from "../runs/index.ts";
import { isClosed, statusOf, type Ticket } from "../state.ts";

/** Null until there is a result, which being taken for no request is not. It survives erasure, so it must hold no text. */
export function firstPassOf(events: readonly Recorded[], calls: readonly ModelCall[]): FirstPass | null {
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

function measure(ticket: Ticket, at: string, calls: readonly ModelCall[]): FirstPass {
  const [first, ...later] = reportsOf(ticket);
  const firstsBoard = boardOf({ ...ticket, runs: first ? [first.run] : [] });
  return {
    at,
    answered: !isClosed(ticket) && openEscalations(ticket).every(isProposal),
    usage: usageOf(calls.filter((call) => call.at <= at).map(withWarmCache)),
    seconds: workingMs(ticket) / 1_000,
    specialists: specialistsOf(ticket).length,
    secondAddedFact: later.length > 0 ? later.some(({ report }) => countNewFacts(firstsBoard, report.facts) > 0) : null,
    spoiled: whySpoiled(ticket),
  };
}

/** A turn of the rules engine costs nothing, and its estimate assumes no cache. */
function withWarmCache(call: ModelCall): ModelCall {
  const { microUsd, warmMicroUsd } = call;
  return microUsd === 0 ? call : { ...call, microUsd: warmMicroUsd, estimatedMicroUsd: warmMicroUsd };
}

/** Running out of a ticket's own budget or turns is a true result. An outage, or the day's cap, says nothing of the mode. */
function whySpoiled(ticket: Ticket): FirstPass["spoiled"] {
  if (ticket.revision > 1 || ticket.incident || isClosed(ticket) || ticket.escalations.some(({ decided }) => decided))
    return "changed";
  if (ticket.escalations.some(({ cause }) => cause === "dayUsd")) return "capped";
  return outageOf(ticket) || ticket.runs.some(({ setback }) => setback !== null) ? "failed" : null;
}
