import { answerOf, answerText, articlesOf } from "./answer.ts";
import { boardOf } from "./board.ts";
import type { Escalation, SlackThread } from "./events.ts";
import { unitsOf } from "./money.ts";
import type { Action, EngineName } from "./report.ts";
import { type Status, specialistsOf, type Ticket } from "./state.ts";
import type { Usage } from "./usage.ts";

/** A ticket as `--json` prints it. Programs read this, so fields may be added and never changed. */
export interface TicketView {
  id: string;
  /** Backline's own id, which differs from `id` when an input file named the ticket. */
  ref: string;
  status: Status;
  openedAt: string;
  text: string;
  slack: SlackThread | null;
  engine: EngineName;
  sampleRecords: boolean;
  specialists: string[];
  facts: { key: string; value: string; specialist: string; source: string; run: string; at: string }[];
  articles: string[];
  answer: string | null;
  draft: string | null;
  notChecked: string[];
  escalation: Escalation | null;
  resolution: Ticket["resolution"];
  actions: { type: Action["type"]; status: "proposed"; target: string; amount?: number; currency?: string }[];
  usage: Usage;
}

export function viewOf(ref: string, ticket: Ticket, usage: Usage): TicketView {
  const answer = answerOf(ticket);
  const { status, openedAt, text, slack, engine, sampleRecords, escalation, resolution } = ticket;
  return {
    id: ticket.name ?? ref,
    ref,
    status,
    openedAt,
    text,
    slack,
    engine,
    sampleRecords,
    specialists: specialistsOf(ticket),
    facts: [...boardOf(ticket).values()].flat().flatMap(({ key, value, source, support }) => {
      return support.map(({ specialist, runId, at }) => ({ key, value, specialist, source, run: runId, at }));
    }),
    articles: articlesOf(answer),
    answer: answerText(answer),
    draft: answer.draft,
    notChecked: answer.notChecked,
    escalation,
    resolution,
    actions: answer.actions.map((action) => ({
      type: action.type,
      status: "proposed",
      target: action.target,
      ...(action.type === "refund" && { amount: unitsOf(action.amount), currency: action.amount.currency }),
    })),
    usage,
  };
}

export function refOf(ticketId: number): string {
  return `BL-${ticketId}`;
}
