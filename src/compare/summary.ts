import type { TicketLink } from "../common/digest.ts";
import { withoutEmails } from "../common/emails.ts";
import { oneLine } from "../common/words.ts";
import { amountOf, decisionsOn, type Money } from "../ticket/actions/index.ts";
import type { FirstPass, ModelCall } from "../ticket/budget/index.ts";
import { askedAt, type Escalation, type Person } from "../ticket/escalations/index.ts";
import type { Recorded } from "../ticket/events.ts";
import { replay } from "../ticket/evolve.ts";
import { type EngineName, unansweredSearches } from "../ticket/facts/index.ts";
import { customerOf, type SlackThread, shadowedId, threadOf } from "../ticket/intake/index.ts";
import { escalationsOfKind, openEscalations } from "../ticket/lookups.ts";
import { actionsOf, type Mode } from "../ticket/plans/index.ts";
import { statusOf, type Ticket } from "../ticket/state.ts";
import { answerOf, firstPassOf, questionsOf, refOf } from "../ticket/views/index.ts";

/** What became of a ticket. One that asked a person is counted under the first reason that it had. */
export type Outcome = "unaided" | "wrong" | "not_made" | "by_person" | "working" | "cancelled" | Escalation["cause"];

export interface MoneyDecision {
  at: string;
  by: Person;
  outcome: "refunded" | "credited" | "rejected" | "notMade";
  amount: Money;
}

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
  thread: SlackThread | null;
  firstPass: FirstPass | null;
  outcome: Outcome;
  /** What it is waiting for, while it is open. */
  waitsFor: Escalation["kind"] | "backline" | null;
  /** Each time that it waited on a person. `to` is absent while it still does. */
  waits: { from: string; to: string | undefined }[];
  causes: Escalation["cause"][];
  approvalWaitsMs: number[];
  feedback: { helped: number; wrong: number };
  wrongReasons: string[];
  /** Agents' replies in the helpdesk that had a draft to use. */
  drafts: { messageId: string; use: "as_is" | "edited" | "unused"; nearness: number }[];
  money: MoneyDecision[];
  calls: ModelCall[];
  /** When it first changed the customer's account. */
  actedAt: string | undefined;
  /** The questions that no article answered, each with the id of the one that came nearest. */
  gaps: { question: string; closest: string | undefined }[];
  /** An article has been saved from it. */
  hasArticle: boolean;
}

const GAPS: readonly Escalation["cause"][] = ["nobody", "no_progress", "unowned", "needs_person", "low_confidence"];
const QUOTE_LENGTH = 120;
const WAIT_ENDINGS = ["EscalationDecided", "EscalationExpired", "EscalationWithdrawn"];

export function linkTo({ id, thread }: Summary): TicketLink {
  return { ticket: refOf(id), thread };
}

export function summarise(id: number, events: readonly Recorded[], calls: ModelCall[]): Summary {
  const ticket = replay(events);
  if (!ticket) throw new Error("A ticket has no events.");

  const { mode, openedAt, escalations } = ticket;
  const verdicts = [
    ...new Map(events.flatMap((e) => (e.type === "FeedbackGiven" ? [[e.by.id, e] as const] : []))).values(),
  ];
  const wrong = verdicts.filter(({ helped }) => !helped);
  const firstPass = firstPassOf(events, calls);
  return {
    id,
    shadowOf: shadowedId(ticket),
    mode,
    engine: ticket.engine,
    openedAt,
    startedAt: events.findLast(({ type }) => type === "TicketRevived")?.at ?? openedAt,
    noRequest: ticket.noRequest !== null,
    thread: threadOf(ticket),
    firstPass,
    outcome: wrong.length > 0 ? "wrong" : outcomeOf(ticket, firstPass),
    waitsFor: openEscalations(ticket)[0]?.kind ?? (statusOf(ticket) === "working" ? "backline" : null),
    waits: escalations.map((one) => ({
      from: one.openedAt,
      to: events.find((e) => WAIT_ENDINGS.includes(e.type) && "escalationId" in e && e.escalationId === one.id)?.at,
    })),
    causes: [...new Set(escalations.map(({ cause }) => cause))],
    approvalWaitsMs: escalations.flatMap((escalation) => {
      const { kind, decided } = escalation;
      return kind === "approval" && decided ? [Date.parse(decided.at) - Date.parse(askedAt(escalation))] : [];
    }),
    feedback: { helped: verdicts.length - wrong.length, wrong: wrong.length },
    wrongReasons: wrong.flatMap(({ reason }) => (reason ? [quotable(reason, ticket)] : [])),
    drafts: ticket.sent.flatMap(({ messageId, draft }) => (draft ? [{ messageId, ...draft }] : [])),
    money: moneyOn(ticket),
    calls,
    actedAt: events.find(({ type }) => type === "ActionStarted")?.at,
    gaps: gapsOn(ticket),
    hasArticle: ticket.savedArticles.length > 0,
  };
}

function outcomeOf(ticket: Ticket, firstPass: FirstPass | null): Outcome {
  const [status, asked] = [statusOf(ticket), ticket.escalations[0]];
  if (asked) return asked.cause;
  if (status === "working" || status === "cancelled") return status;
  // An agent solves each ticket in the helpdesk in the end, which takes nothing from an answer that came first.
  const wasAnswered = ["zendesk", "intercom"].includes(ticket.resolution?.by ?? "") && firstPass?.answered;
  if (status === "resolved" && !wasAnswered) return "by_person";
  return actionsOf(ticket).some((action) => action.status === "proposed") ? "not_made" : "unaided";
}

function moneyOn(ticket: Ticket): MoneyDecision[] {
  const accounts = new Set(escalationsOfKind(ticket, "approval").map(({ customerId }) => customerId));
  return [...accounts]
    .flatMap((customerId) => decisionsOn(ticket, customerId))
    .flatMap(({ action, status, byHand, isPending, at, by }): MoneyDecision[] => {
      const amount = amountOf(action);
      if (!amount || status === "withdrawn" || (action.type !== "refund" && action.type !== "credit")) return [];
      const isMade = status === "succeeded" && !byHand && !isPending;
      const made = action.type === "refund" ? "refunded" : "credited";
      return [{ at, by, amount, outcome: status === "rejected" ? "rejected" : isMade ? made : "notMade" }];
    });
}

function gapsOn(ticket: Ticket): Summary["gaps"] {
  const { escalations, resolution, cancellation, erased } = ticket;
  // A handover is withdrawn when a later look finds the answer, but also when a person simply deals with the ticket.
  const isGap = escalations.some(
    ({ cause, withdrawnBecause, revision }) =>
      GAPS.includes(cause) && (withdrawnBecause === null || (resolution !== null && revision === ticket.revision)),
  );
  if (!isGap || cancellation !== null || erased) return [];

  const searches = unansweredSearches(ticket).map(({ search: { question, passages } }) => ({
    question,
    closest: passages[0]?.article,
  }));
  const whole = { question: questionsOf(ticket).join(" "), closest: answerOf(ticket).closest[0]?.article };
  return (searches.length > 0 ? searches : [whole]).map((gap) => ({
    ...gap,
    question: quotable(gap.question, ticket),
  }));
}

/** Erasure cannot reach a report that has been posted, so what it quotes is short and has what says who wrote it taken out. */
function quotable(text: string, ticket: Ticket): string {
  const name = customerOf(ticket)?.name;
  const bare = withoutEmails(text)
    .replace(/https?:\/\/\S+/g, "…")
    .replace(/[+(]?\d(?:[ ().-]{0,2}\d){4,}/g, "…");
  return oneLine(name ? bare.replaceAll(name, "…") : bare, QUOTE_LENGTH);
}
