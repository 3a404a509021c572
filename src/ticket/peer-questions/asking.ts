import { counted } from "../../common/words.ts";
import type { Changes } from "../changes.ts";
import type { AnswerAgent, AskAgent } from "../commands.ts";
import { findRun, isActive, isPending } from "../lookups.ts";
import type { Run } from "../runs/index.ts";
import type { Ticket } from "../state.ts";
import { peersOf, peopleOn } from "./collaborators.ts";
import {
  isUnanswered,
  peerQuestionFor,
  questionsFor,
  questionsLeft,
  relayFor,
  WAIT_SECONDS,
  waitDeadlines,
} from "./pending.ts";

/** The same call made twice asks once. A question that cannot be delivered is recorded too. */
export function askAgent(changes: Changes, run: Run, { callId, to, topic, payload, waitSeconds }: AskAgent): void {
  const { ticket, now } = changes;
  if (peerQuestionFor(ticket, run.id, callId)) return;

  const peers = peersOf(ticket, run);
  const peer = peers.find(({ id, task }) => to === id || to === task.id) ?? peers.findLast(({ agent }) => agent === to);
  const reason = objection(ticket, run, to, peer);
  const seconds = waitSeconds === null ? null : Math.min(Math.max(1, waitSeconds), WAIT_SECONDS.most);
  const requestId = `req-${ticket.peerQuestions.length + 1}`;
  changes.add({
    type: "AgentAsked",
    requestId,
    from: run.id,
    callId,
    to,
    addressee: peer && !reason ? peer.id : null,
    topic,
    payload,
    waitsUntil: seconds === null ? null : new Date(now.getTime() + seconds * 1_000).toISOString(),
  });
  if (reason) changes.add({ type: "RequestUndeliverable", requestId, reason });
}

function objection(ticket: Ticket, run: Run, to: string, peer: Run | undefined): string | undefined {
  if (run.kind !== "task") return "Only a specialist at work on a task can ask.";
  if (peopleOn(ticket).includes(to)) return "People are reached only by ask_human.";
  if (!peer) return "No other agent on this ticket has that id.";
  const spent = `The ticket has used its ${counted(ticket.limits.peerQuestions, "question")} between agents.`;
  return questionsLeft(ticket) > 0 ? undefined : spent;
}

/** The first reply wins, and only the addressee or its relay can give one. */
export function answerAgent(
  changes: Changes,
  run: Run,
  { requestId, facts }: Pick<AnswerAgent, "requestId" | "facts">,
): void {
  if (!questionsFor(changes.ticket, run).some(({ id }) => id === requestId)) return;
  markReceived(changes, run, [requestId]);
  changes.add({ type: "AgentReplied", requestId, by: run.id, facts });
  changes.withdrawRuns(
    (relay) => relay.answers === requestId && relay.id !== run.id && isPending(relay),
    "It has been answered.",
  );
}

/** Records that a run has been handed these questions, or the answers to them. */
export function markReceived(changes: Changes, run: Run, requestIds: readonly string[]): void {
  for (const question of changes.ticket.peerQuestions.filter(({ id }) => requestIds.includes(id))) {
    const { id: requestId, from, reply, received } = question;
    if (from === run.id && reply && !reply.received) changes.add({ type: "AnswerReceived", requestId, by: run.id });
    if (!received && questionsFor(changes.ticket, run).includes(question))
      changes.add({ type: "QuestionReceived", requestId, by: run.id });
  }
}

/** An addressee that is parked, blocked or finished cannot answer, so a relay does. That is why no two runs can deadlock. */
export function forwardQuestions(changes: Changes): void {
  for (const question of changes.ticket.peerQuestions.filter(isUnanswered)) {
    const { ticket } = changes;
    const [addressee, relay] = [findRun(ticket, question.addressee ?? undefined), relayFor(ticket, question)];
    const giveUp = (reason: string): void =>
      changes.add({ type: "RequestUndeliverable", requestId: question.id, reason });

    if (findRun(ticket, question.from)?.status === "withdrawn") giveUp("The asker's task was withdrawn.");
    else if (relay && !isPending(relay)) giveUp(`${relay.agent} could not answer.`);
    else if (!relay && addressee && !isActive(addressee)) {
      const { id, payload: prompt } = question;
      const task = { id: `relay of ${id}`, agent: addressee.agent, prompt, dependsOn: [], reviewOf: [] };
      changes.queue({ kind: "relay", task, answers: question.id });
    }
  }
}

/** Only the waiting ends. The question stands, and its answer is delivered when it comes. */
export function timeOutWaits(changes: Changes): void {
  for (const { question, at } of waitDeadlines(changes.ticket)) {
    if (at <= changes.now.getTime()) changes.add({ type: "RequestTimedOut", requestId: question.id });
  }
}
