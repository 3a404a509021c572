import type { Folds } from "../event-shape.ts";
import type { Fact } from "../facts/index.ts";
import type { Ticket } from "../state.ts";
import type { Asking, PeerQuestionEvent } from "./events.ts";

/** A question from one agent to another. */
export interface PeerQuestion extends Asking {
  id: string;
  round: number;
  received: boolean;
  reply: { runId: string; facts: Fact[]; at: string; received: boolean } | null;
  timedOut: boolean;
  undeliverable: string | null;
}

export interface PeerQuestionsState {
  peerQuestions: PeerQuestion[];
}

export const NO_PEER_QUESTIONS: PeerQuestionsState = { peerQuestions: [] };

export const peerQuestionFolds: Folds<PeerQuestionEvent> = {
  AgentAsked({ peerQuestions, round }, { type: _, at: __, requestId: id, ...asking }) {
    const untouched = { received: false, reply: null, timedOut: false, undeliverable: null };
    return { peerQuestions: [...peerQuestions, { ...asking, id, round, ...untouched }] };
  },
  QuestionReceived: (ticket, { requestId }) => change(ticket, requestId, () => ({ received: true })),
  AgentReplied(ticket, { requestId, by, facts, at }) {
    const asker = ticket.peerQuestions.find(({ id }) => id === requestId)?.from;
    return {
      ...change(ticket, requestId, () => ({ reply: { runId: by, facts, at, received: false } })),
      runs: ticket.runs.map((run) => (run.id === asker ? { ...run, uses: [...run.uses, by] } : run)),
    };
  },
  AnswerReceived: (ticket, { requestId }) =>
    change(ticket, requestId, ({ reply }) => ({ reply: reply && { ...reply, received: true } })),
  RequestTimedOut: (ticket, { requestId }) => change(ticket, requestId, () => ({ timedOut: true })),
  RequestUndeliverable: (ticket, { requestId, reason }) => change(ticket, requestId, () => ({ undeliverable: reason })),
};

function change(
  { peerQuestions }: Ticket,
  id: string,
  changed: (was: PeerQuestion) => Partial<PeerQuestion>,
): PeerQuestionsState {
  return { peerQuestions: peerQuestions.map((one) => (one.id === id ? { ...one, ...changed(one) } : one)) };
}
