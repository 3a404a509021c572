import { boardOf, countNewFacts } from "../ticket/board.ts";
import { workingMs } from "../ticket/budget.ts";
import { askedAt } from "../ticket/deadlines.ts";
import { type Escalation, isProposal, openEscalations } from "../ticket/escalation.ts";
import type { Recorded } from "../ticket/events.ts";
import { evolve } from "../ticket/evolve.ts";
import type { Mode } from "../ticket/plan.ts";
import type { EngineName } from "../ticket/report.ts";
import { outageOf, specialistsOf } from "../ticket/runs.ts";
import { isClosed, reportsOf, statusOf, type Ticket } from "../ticket/state.ts";
import { type Call, type Usage, usageOf } from "../ticket/usage.ts";
import { oneLine, withoutEmails } from "../ticket/words.ts";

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

/** All that the report needs of a ticket, small enough to keep weeks of them in memory. */
export interface Summary {
  id: number;
  shadowOf: number | null;
  mode: Mode;
  engine: EngineName;
  openedAt: string;
  channel: string | undefined;
  firstPass: FirstPass | null;
  /** Backline answered it, and asked nobody anything. */
  unaided: boolean;
  causes: Escalation["cause"][];
  approvalWaitsMs: number[];
  feedback: { helped: number; wrong: number };
  calls: Call[];
  /** When it first changed the customer's account. */
  actedAt: string | undefined;
  /** The question, when no article answered it. */
  gap: string | undefined;
}

const GAPS: readonly Escalation["cause"][] = ["nobody", "no_progress", "unowned", "needs_person", "low_confidence"];
const GAP_LENGTH = 120;

export function summarise(id: number, events: readonly Recorded[], calls: Call[]): Summary {
  let ticket: Ticket | undefined;
  let firstPass: FirstPass | null = null;
  for (const [index, event] of events.entries()) {
    ticket = evolve(ticket, event);
    // The events of one decision share a time, and the states between them were never anyone's to see.
    const decided = events[index + 1]?.at !== event.at;
    if (!firstPass && decided && statusOf(ticket) !== "working") firstPass = firstPassOf(ticket, event.at, calls);
  }
  if (!ticket) throw new Error("A ticket has no events.");

  const { shadowOf, mode, openedAt, slack, escalations, text } = ticket;
  const verdicts = [
    ...new Map(events.flatMap((e) => (e.type === "FeedbackGiven" ? [[e.by.id, e.helped] as const] : []))).values(),
  ];
  const unanswered = escalations.some(
    ({ cause, withdrawnBecause }) => GAPS.includes(cause) && withdrawnBecause === null,
  );
  return {
    id,
    shadowOf,
    mode,
    engine: ticket.engine,
    openedAt,
    channel: slack?.channel,
    firstPass,
    unaided: statusOf(ticket) === "answered" && escalations.length === 0,
    causes: [...new Set(escalations.map(({ cause }) => cause))],
    approvalWaitsMs: escalations.flatMap((escalation) => {
      const { kind, decided } = escalation;
      return kind === "approval" && decided ? [Date.parse(decided.at) - Date.parse(askedAt(escalation))] : [];
    }),
    feedback: { helped: verdicts.filter(Boolean).length, wrong: verdicts.filter((helped) => !helped).length },
    calls,
    actedAt: events.find(({ type }) => type === "ActionStarted")?.at,
    gap: unanswered && ticket.cancellation === null ? oneLine(withoutEmails(text), GAP_LENGTH) : undefined,
  };
}

function firstPassOf(ticket: Ticket, at: string, calls: readonly Call[]): FirstPass {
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
