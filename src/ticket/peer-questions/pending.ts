import type { Run } from "../runs/index.ts";
import type { Ticket } from "../state.ts";
import type { PeerQuestion } from "./fold.ts";

export const WAIT_SECONDS = { usual: 300, most: 3_600 };

export function isUnanswered({ reply, undeliverable }: PeerQuestion): boolean {
  return reply === null && undeliverable === null;
}

export function peerQuestionFor({ peerQuestions }: Ticket, runId: string, callId: string): PeerQuestion | undefined {
  return peerQuestions.find((question) => question.from === runId && question.callId === callId);
}

/** The open questions that a run is parked on, or is about to be. */
export function awaitedBy({ peerQuestions }: Ticket, { id }: Run): PeerQuestion[] {
  return peerQuestions.filter(
    (one) => one.from === id && one.waitsUntil !== null && isUnanswered(one) && !one.timedOut,
  );
}

export function waitDeadlines(ticket: Ticket): { question: PeerQuestion; at: number }[] {
  const parked = ticket.runs.filter(({ status }) => status === "parked");
  return parked
    .flatMap((run) => awaitedBy(ticket, run))
    .map((question) => ({ question, at: Date.parse(question.waitsUntil ?? "") }));
}

export function relayFor({ runs }: Ticket, { id }: PeerQuestion): Run | undefined {
  return runs.find(({ answers }) => answers === id);
}

/** The questions that a run may answer. */
export function questionsFor(ticket: Ticket, run: Run): PeerQuestion[] {
  return ticket.peerQuestions.filter(
    (one) => isUnanswered(one) && (one.addressee === run.id || one.id === run.answers),
  );
}

export function questionsLeft({ peerQuestions, round, limits }: Ticket): number {
  return limits.peerQuestions - peerQuestions.filter((one) => one.round === round && one.addressee !== null).length;
}
