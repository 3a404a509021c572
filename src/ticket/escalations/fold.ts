import type { Folds } from "../event-shape.ts";
import type { Ticket } from "../state.ts";
import type { EscalationKind } from "./causes.ts";
import type { Decision, EscalationEvent, NewEscalation, Person } from "./events.ts";

interface Progress {
  status: "open" | "decided" | "withdrawn" | "expired";
  nudges: ("reminder" | "backup")[];
  decided: { by: Person; at: string; decision: Decision } | null;
  withdrawnBecause: string | null;
  /** The people who are to be told how it ended. */
  announcedTo: string[];
}

export type Escalation = NewEscalation &
  Progress & { id: string; openedAt: string; revision: number; position: number };
export type EscalationOf<Kind extends EscalationKind> = Escalation & { kind: Kind };

export interface EscalationsState {
  escalations: Escalation[];
  /** The titles of the articles that were saved from this ticket. */
  savedArticles: string[];
}

export const NO_ESCALATIONS: EscalationsState = { escalations: [], savedArticles: [] };

export const escalationFolds: Folds<EscalationEvent> = {
  EscalationOpened({ escalations, revision, position }, { type: _, escalationId: id, at: openedAt, ...opened }) {
    const progress: Progress = { status: "open", nudges: [], decided: null, withdrawnBecause: null, announcedTo: [] };
    return { escalations: [...escalations, { ...opened, ...progress, id, openedAt, revision, position }] };
  },
  EscalationDecided: (ticket, { escalationId, by, at, decision }) => ({
    ...change(ticket, escalationId, () => ({ status: "decided", decided: { by, at, decision } })),
    ...(decision.type === "choose" && overrule(ticket, escalationId, decision.side)),
  }),
  EscalationNudged: (ticket, { escalationId, step }) =>
    change(ticket, escalationId, ({ nudges }) => ({ nudges: [...nudges, step] })),
  EscalationExpired: (ticket, { escalationId }) => change(ticket, escalationId, () => ({ status: "expired" })),
  EscalationWithdrawn: (ticket, { escalationId, reason }) =>
    change(ticket, escalationId, () => ({ status: "withdrawn", withdrawnBecause: reason })),
  ApprovalRenewed: ({ escalations, revision }, { escalationId, facts, runIds }) => ({
    escalations: escalations.map((one) => (one.id === escalationId ? { ...one, facts, runIds, revision } : one)),
  }),
  OutcomeAnnounced: (ticket, { escalationId, to }) => change(ticket, escalationId, () => ({ announcedTo: to })),
  DecisionRefused: () => ({}),
  ArticleSaved: ({ savedArticles }, { title }) => ({ savedArticles: [...savedArticles, title] }),
};

function change(
  { escalations }: Ticket,
  id: string,
  changed: (was: Progress) => Partial<Progress>,
): Partial<EscalationsState> {
  return { escalations: escalations.map((one) => (one.id === id ? { ...one, ...changed(one) } : one)) };
}

function overrule({ escalations, runs }: Ticket, escalationId: string, chosen: number): Partial<Ticket> {
  const escalation = escalations.find(({ id }) => id === escalationId);
  if (escalation?.kind !== "conflict") return {};

  const { key, sides } = escalation.conflict;
  const losers = sides.flatMap(({ runIds }, side) => (side === chosen ? [] : runIds));
  return {
    runs: runs.map((run) => (losers.includes(run.id) ? { ...run, overruledOn: [...run.overruledOn, key] } : run)),
  };
}
