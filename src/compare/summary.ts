import { askedAt } from "../ticket/deadlines.ts";
import type { Escalation } from "../ticket/escalation.ts";
import type { Recorded } from "../ticket/events.ts";
import { replay } from "../ticket/evolve.ts";
import { type FirstPass, firstPassOf } from "../ticket/first-pass.ts";
import type { Mode } from "../ticket/plan.ts";
import type { EngineName } from "../ticket/report.ts";
import { statusOf } from "../ticket/state.ts";
import type { Call } from "../ticket/usage.ts";
import { oneLine, withoutEmails } from "../ticket/words.ts";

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
  calls: Call[];
  /** When it first changed the customer's account. */
  actedAt: string | undefined;
  /** The question, when no article answered it. */
  gap: string | undefined;
}

const GAPS: readonly Escalation["cause"][] = ["nobody", "no_progress", "unowned", "needs_person", "low_confidence"];
const GAP_LENGTH = 120;

export function summarise(id: number, events: readonly Recorded[], calls: Call[]): Summary {
  const ticket = replay(events);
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
    startedAt: events.findLast(({ type }) => type === "TicketRevived")?.at ?? openedAt,
    noRequest: ticket.noRequest !== null,
    channel: slack?.channel,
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
