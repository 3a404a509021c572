import { answerTo, type Conflict, type Escalation, escalationsOfKind } from "./escalation.ts";
import { describeAction, type Fact, sourceLabel } from "./report.ts";
import { standingReplies } from "./requests.ts";
import type { Run } from "./runs.ts";
import { reportsOf, type Ticket } from "./state.ts";

interface Provenance {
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

/** Derived, so a specialist's fact lives exactly as long as a run supports it. What a person said stays. */
export function boardOf(ticket: Ticket): Board {
  const board = personsAnswers(ticket);
  const reported = reportsOf(ticket).map(({ run, report: { facts } }) => {
    return { author: run, facts, at: run.finishedAt ?? ticket.openedAt };
  });
  for (const { author: run, facts, at } of [...reported, ...standingReplies(ticket)]) {
    const provenance = { specialist: run.agent, runId: run.id, at };
    for (const fact of facts) {
      const claims = board.get(fact.key) ?? [];
      const same = claims.find(({ value }) => value === fact.value);
      if (!same) board.set(fact.key, [...claims, { ...fact, support: [provenance] }]);
      else if (!same.support.some(({ runId }) => runId === run.id)) same.support.push(provenance);
    }
  }
  return board;
}

export function personsAnswers(ticket: Ticket): Board {
  const board: Board = new Map();
  for (const question of escalationsOfKind(ticket, "question")) {
    const fact = answerFact(question);
    const provenance = { specialist: question.agent, runId: question.runId, at: question.decided?.at ?? "" };
    if (fact) board.set(fact.key, [{ ...fact, support: [provenance] }]);
  }
  return board;
}

/** The question stays out of the value, or a model could vouch for its own figures by asking about them. */
export function answerFact(question: Escalation): Fact | undefined {
  const answer = answerTo(question);
  if (!answer) return undefined;
  const title = `${answer.by.name}, asked “${question.reason}”`;
  return { key: `answer:${question.id}`, value: answer.text, source: `person:${answer.by.id}`, title };
}

/** Corroborating a known fact is not progress. Contradicting one is. */
export function countNewFacts(board: Board, facts: readonly Fact[]): number {
  return facts.filter(({ key, value }) => !board.get(key)?.some((claim) => claim.value === value)).length;
}

export function conflictsOf(ticket: Ticket): Conflict[] {
  const conflicts = new Map<string, Conflict>();
  function note(topic: Omit<Conflict, "sides">, run: Run, says: string, facts: readonly Fact[]): void {
    const conflict = conflicts.get(topic.key) ?? { ...topic, sides: [] };
    conflicts.set(topic.key, conflict);
    const side = conflict.sides.find((known) => known.says === says) ?? {
      says,
      sources: [],
      specialists: [],
      runIds: [],
    };
    if (!conflict.sides.includes(side)) conflict.sides.push(side);
    side.sources = [...new Set([...side.sources, ...facts.map(sourceLabel)])];
    if (!side.specialists.includes(run.agent)) side.specialists.push(run.agent);
    side.runIds.push(run.id);
  }

  for (const { run, report } of reportsOf(ticket)) {
    for (const fact of report.facts)
      note({ key: fact.key, about: "fact", subject: fact.title }, run, fact.value, [fact]);
    for (const action of report.actions) {
      const topic = { key: action.target, about: "action", subject: `what to do about ${action.target}` } as const;
      note(topic, run, describeAction(action), report.facts);
    }
  }
  for (const { author, facts } of standingReplies(ticket)) {
    for (const fact of facts) note({ key: fact.key, about: "fact", subject: fact.title }, author, fact.value, [fact]);
  }
  return [...conflicts.values()].filter(({ sides }) => sides.length > 1);
}
