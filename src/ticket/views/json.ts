import { type Action, type ActionStatus, amountColumns } from "../actions/index.ts";
import { type ModelCall, type Usage, usageByAgent, usageOf, workingMs } from "../budget/index.ts";
import type { Escalation } from "../escalations/index.ts";
import { boardOf, type EngineName } from "../facts/index.ts";
import type { HelpdeskLink } from "../helpdesk/index.ts";
import { incidentRef } from "../incidents/index.ts";
import { customerOf, type Feedback, feedbackOn, type NonRequest, type SlackThread, threadOf } from "../intake/index.ts";
import { findRun, openEscalations, specialistsOf } from "../lookups.ts";
import { actionsOf, type Mode, type Policy } from "../plans/index.ts";
import { outageOf } from "../runs/index.ts";
import { type Status, statusOf, type Ticket } from "../state.ts";
import { answerOf, answerText, articlesOf } from "./answer.ts";
import { progressOf, type TaskProgress } from "./progress.ts";

type EscalationView = Pick<Escalation, "id" | "kind" | "cause" | "reason" | "status" | "openedAt" | "decided">;

/** A ticket as `--json` prints it. Programs read this, so fields may be added and never changed. */
export interface TicketView {
  id: string;
  /** Backline's own id, which differs from `id` when an input file named the ticket. */
  ref: string;
  status: Status;
  /** What a cancelled ticket was taken for, if it was taken for no request. */
  noRequest: NonRequest | null;
  openedAt: string;
  text: string;
  erasedAt: string | null;
  revision: number;
  slack: SlackThread | null;
  engine: EngineName;
  mode: Mode;
  sampleRecords: boolean;
  specialists: string[];
  facts: { key: string; value: string; specialist: string; source: string; run: string; at: string }[];
  articles: string[];
  /** The articles that are offered when there is no draft, best first. */
  closest: string[];
  /** The same, as a person would follow them up. */
  closestArticles: { id: string; title: string; url: string | null; internal: boolean }[];
  customer: { id: string; name: string } | null;
  incident: string | null;
  helpdesk: HelpdeskLink | null;
  /** What became of the draft, for each reply that an agent sent in the helpdesk. `use` is null when there was no draft. */
  sent: { at: string; use: string | null; nearness: number | null }[];
  answer: string | null;
  draft: string | null;
  partialDraft: string | null;
  translation: string | null;
  notChecked: string[];
  /** The first that is open, or on a resolved ticket the last. */
  escalation: EscalationView | null;
  escalations: EscalationView[];
  feedback: Feedback[];
  resolution: Ticket["resolution"];
  actions: { type: Action["type"]; status: ActionStatus; target: string; amount?: number; currency?: string }[];
  usage: Usage;
  usageByAgent: Record<string, Usage>;
  /** Triage, reviews, relays, composing and reading replies are coordination. */
  usageByPurpose: { coordination: Usage; work: Usage };
  plan: { goal: string | null; tasks: TaskProgress[] } & Policy;
  /** Time at work, without time in a queue or waiting on a person. */
  seconds: number;
  /** Why the model could not be had, if it could not. */
  outage: string | null;
}

export function viewOf(ref: string, ticket: Ticket, calls: readonly ModelCall[]): TicketView {
  const answer = answerOf(ticket);
  const { openedAt, text, revision, engine, sampleRecords, resolution } = ticket;
  const escalation = openEscalations(ticket)[0] ?? (resolution ? ticket.escalations.at(-1) : undefined);
  const isWork = ({ runId }: ModelCall): boolean =>
    ["task", "follow_up", "incident"].includes(findRun(ticket, runId)?.kind ?? "");
  return {
    id: ticket.name ?? ref,
    ref,
    status: statusOf(ticket),
    noRequest: ticket.noRequest,
    openedAt,
    text,
    erasedAt: ticket.erased?.at ?? null,
    revision,
    slack: threadOf(ticket),
    engine,
    mode: ticket.mode,
    sampleRecords,
    specialists: specialistsOf(ticket),
    facts: [...boardOf(ticket).values()].flat().flatMap(({ key, value, source, support }) => {
      return support.map(({ specialist, runId, at }) => ({ key, value, specialist, source, run: runId, at }));
    }),
    articles: articlesOf(answer),
    closest: answer.closest.flatMap(({ article }) => article ?? []),
    closestArticles: answer.closest.map(({ article = "", title, url = null, internal = false }) => ({
      id: article,
      title,
      url,
      internal,
    })),
    customer: customerOf(ticket),
    incident: ticket.incident && incidentRef(ticket.incident.id),
    helpdesk: ticket.helpdesk ?? null,
    sent: ticket.sent.map(({ at, draft }) => ({ at, use: null, nearness: null, ...draft })),
    answer: answerText(answer),
    draft: answer.draft,
    partialDraft: answer.partialDraft,
    translation: answer.translation,
    notChecked: answer.notChecked,
    escalation: escalation ? escalationView(escalation) : null,
    escalations: ticket.escalations.map(escalationView),
    feedback: feedbackOn(ticket),
    resolution,
    actions: actionsOf(ticket).map(({ action, status }) => ({
      type: action.type,
      status,
      target: action.target,
      ...amountColumns(action),
    })),
    usage: usageOf(calls),
    usageByAgent: usageByAgent(calls),
    usageByPurpose: {
      coordination: usageOf(calls.filter((call) => !isWork(call))),
      work: usageOf(calls.filter(isWork)),
    },
    plan: { goal: ticket.goal, ...ticket.policy, tasks: progressOf(ticket) },
    seconds: workingMs(ticket) / 1_000,
    outage: outageOf(ticket),
  };
}

function escalationView({ id, kind, cause, reason, status, openedAt, decided }: Escalation): EscalationView {
  return { id, kind, cause, reason, status, openedAt, decided };
}

export function refOf(ticketId: number): string {
  return ticketId < 0 ? `BL-${-ticketId}-shadow` : `BL-${ticketId}`;
}
