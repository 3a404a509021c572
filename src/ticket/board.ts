import { describeAction, type Fact } from "./report.ts";
import { reportsOf, type Ticket } from "./state.ts";

export interface Provenance {
  specialist: string;
  runId: string;
  at: string;
}

/** One value for a key, with every run that supports it. */
export interface Claim extends Fact {
  support: Provenance[];
}

/** Each key's claims. More than one is a conflict, and all sides are kept. */
export type Board = Map<string, Claim[]>;

export interface Conflict {
  subject: string;
  sides: { specialists: string[]; says: string }[];
}

/** Derived from the reports, so a fact lives exactly as long as a run supports it. */
export function boardOf(ticket: Ticket): Board {
  const board: Board = new Map();
  for (const { run, report } of reportsOf(ticket)) {
    const provenance = { specialist: run.agent, runId: run.id, at: run.finishedAt ?? ticket.openedAt };
    for (const fact of report.facts) {
      const claims = board.get(fact.key) ?? [];
      const same = claims.find(({ value }) => value === fact.value);
      if (same) same.support.push(provenance);
      else board.set(fact.key, [...claims, { ...fact, support: [provenance] }]);
    }
  }
  return board;
}

/** Corroborating a known fact is not progress. Contradicting one is. */
export function countNewFacts(board: Board, facts: readonly Fact[]): number {
  return facts.filter(({ key, value }) => !board.get(key)?.some((claim) => claim.value === value)).length;
}

export function conflictsOf(ticket: Ticket): Conflict[] {
  return [...factConflicts(ticket), ...actionConflicts(ticket)].filter(({ sides }) => sides.length > 1);
}

function factConflicts(ticket: Ticket): Conflict[] {
  return [...boardOf(ticket)].map(([key, claims]) => ({
    subject: claims[0]?.title ?? key,
    sides: claims.map(({ value, support }) => ({
      specialists: support.map(({ specialist }) => specialist),
      says: value,
    })),
  }));
}

function actionConflicts(ticket: Ticket): Conflict[] {
  const byTarget = new Map<string, Conflict>();
  for (const { run, report } of reportsOf(ticket)) {
    for (const action of report.actions) {
      const conflict = byTarget.get(action.target) ?? { subject: `What to do about ${action.target}`, sides: [] };
      byTarget.set(action.target, conflict);
      const says = describeAction(action);
      const same = conflict.sides.find((side) => side.says === says);
      if (same) same.specialists.push(run.agent);
      else conflict.sides.push({ specialists: [run.agent], says });
    }
  }
  return [...byTarget.values()];
}
