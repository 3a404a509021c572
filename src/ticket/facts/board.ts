import type { Escalation } from "../escalations/index.ts";
import type { Event } from "../events.ts";
import { escalationsOfKind, findRun } from "../lookups.ts";
import type { Run } from "../runs/index.ts";
import type { Ticket } from "../state.ts";
import type { Fact } from "./fact.ts";
import { reportsOf } from "./report.ts";

interface Provenance {
  specialist: string;
  runId: string;
  at: string;
}

/** One value for a key, with every run that supports it. */
export interface BoardEntry extends Fact {
  support: Provenance[];
}

/** The values for each key. More than one is a conflict, and all sides are kept. */
export type Board = Map<string, BoardEntry[]>;

/** A specialist's fact is on the board only while a current run supports it. A person's answer always is. */
export function boardOf(ticket: Ticket): Board {
  const board = personsAnswers(ticket);
  const reported = reportsOf(ticket).map(({ run, report: { facts } }) => {
    return { author: run, facts, at: run.finishedAt ?? ticket.openedAt };
  });
  for (const { author: run, facts, at } of [...reported, ...standingReplies(ticket)]) {
    const provenance = { specialist: run.agent, runId: run.id, at };
    for (const fact of facts) {
      const entries = board.get(fact.key) ?? [];
      const same = entries.find(({ value }) => value === fact.value);
      if (!same) board.set(fact.key, [...entries, { ...fact, support: [provenance] }]);
      else if (!same.support.some(({ runId }) => runId === run.id)) same.support.push(provenance);
    }
  }
  return board;
}

export function personsAnswers(ticket: Ticket): Board {
  const board: Board = new Map();
  for (const question of escalationsOfKind(ticket, "question").filter(({ cause }) => cause !== "follow_up")) {
    const fact = answerFact(question);
    const provenance = { specialist: question.agent, runId: question.runId, at: question.decided?.at ?? "" };
    if (fact) board.set(fact.key, [{ ...fact, support: [provenance] }]);
  }
  return board;
}

/** The question stays out of the value, or a model could vouch for its own figures by asking about them. */
export function answerFact({ id, reason, decided }: Escalation): Fact | undefined {
  if (decided?.decision.type !== "answer") return undefined;
  const { by, decision } = decided;
  return {
    key: `answer:${id}`,
    value: decision.text,
    source: `person:${by.id}`,
    title: `${by.name}, asked “${reason}”`,
  };
}

/** Specialists' replies to each other, where neither run has been withdrawn. */
export function standingReplies(ticket: Ticket): { asker: Run; author: Run; facts: Fact[]; at: string }[] {
  return ticket.peerQuestions.flatMap(({ from, reply }) => {
    const [asker, author] = [findRun(ticket, from), findRun(ticket, reply?.runId)];
    const stands = reply && asker && author && asker.status !== "withdrawn" && author.status !== "withdrawn";
    return stands
      ? [{ asker, author, facts: reply.facts.filter(({ key }) => !author.overruledOn.includes(key)), at: reply.at }]
      : [];
  });
}

/** Corroborating a known fact is not progress. Contradicting one is. */
export function countNewFacts(board: Board, facts: readonly Fact[]): number {
  return facts.filter(({ key, value }) => !board.get(key)?.some((entry) => entry.value === value)).length;
}

const CHANGES_THE_BOARD: ReadonlySet<Event["type"]> = new Set([
  "RunFinished",
  "RunWithdrawn",
  "AgentReplied",
  "EscalationDecided",
  "RecordsReread",
]);

/** Whether the copy of the board in Redis may be out of date after this event. */
export function mayChangeBoard({ type }: Event, before: Ticket, after: Ticket): boolean {
  return CHANGES_THE_BOARD.has(type) && boardOf(before).size + boardOf(after).size > 0;
}
