import { withoutEmails } from "../common/emails.ts";
import { oneLine } from "../common/words.ts";
import type { FirstPass, ModelCall } from "../ticket/budget/index.ts";
import { askedAt, type Escalation } from "../ticket/escalations/index.ts";
import type { Recorded } from "../ticket/events.ts";
import { replay } from "../ticket/evolve.ts";
import type { EngineName } from "../ticket/facts/index.ts";
import { shadowedId, threadOf } from "../ticket/intake/index.ts";
import type { Mode } from "../ticket/plans/index.ts";
import { statusOf } from "../ticket/state.ts";
import { firstPassOf } from "../ticket/views/index.ts";

/** All that the report needs of a ticket, small enough to keep weeks of them in memory. */
export interface Summary {
  id: number;
  shadowOf: number | null;
  mode: Mode;
  engine: EngineName;
  openedAt: string;
  /** When the work on it began: on opening, or when it was last revived. */
  startedAt: string;
  /** It stands as taken for no request. */
  noRequest: boolean;
  channel: string | undefined;
  firstPass: FirstPass | null;
  /** Backline answered it, and asked nobody anything. */
  unaided: boolean;
  causes: Escalation["cause"][];
  approvalWaitsMs: number[];
  feedback: { helped: number; wrong: number };
  calls: ModelCall[];
  /** When it first changed the customer's account. */
  actedAt: string | undefined;
  /** The question, when no article answered it. */
  gap: string | undefined;
}

const GAPS: readonly Escalation["cause"][] = ["nobody", "no_progress", "unowned", "needs_person", "low_confidence"];
const GAP_LENGTH = 120;

export function summarise(id: number, events: readonly Recorded[], calls: ModelCall[]): Summary {
  const ticket = replay(events);
  if (!ticket) throw new Error("A ticket has no events.");

  const { mode, openedAt, escalations, text } = ticket;
  const verdicts = [
    ...new Map(events.flatMap((e) => (e.type === "FeedbackGiven" ? [[e.by.id, e.helped] as const] : []))).values(),
  ];
  const unanswered = escalations.some(
    ({ cause, withdrawnBecause }) => GAPS.includes(cause) && withdrawnBecause === null,
  );
  return {
    id,
    shadowOf: shadowedId(ticket),
    mode,
    engine: ticket.engine,
    openedAt,
    startedAt: events.findLast(({ type }) => type === "TicketRevived")?.at ?? openedAt,
    noRequest: ticket.noRequest !== null,
    channel: threadOf(ticket)?.channel,
    firstPass: firstPassOf(events, calls),
    unaided: statusOf(ticket) === "answered" && escalations.length === 0,
    causes: [...new Set(escalations.map(({ cause }) => cause))],
    approvalWaitsMs: escalations.flatMap((escalation) => {
      const { kind, decided } = escalation;
      return kind === "approval" && decided ? [Date.parse(decided.at) - Date.parse(askedAt(escalation))] : [];
    }),
    feedback: { helped: verdicts.filter(Boolean).length, wrong: verdicts.filter((helped) => !helped).length },
    calls,
    actedAt: events.find(({ type }) => type === "ActionStarted")?.at,
    gap:
      unanswered && ticket.cancellation === null && !ticket.erased
        ? oneLine(withoutEmails(text), GAP_LENGTH)
        : undefined,
  };
}
