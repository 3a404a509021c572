import type { AnswerAgent, AskAgent } from "./commands.ts";
import type { Draft } from "./draft.ts";
import { taskFor } from "./plan.ts";
import {
  isOpen,
  peersOf,
  peopleOn,
  questionsFor,
  questionsLeft,
  relayFor,
  requestFor,
  WAIT_SECONDS,
  waitDeadlines,
} from "./requests.ts";
import { findRun, isActive, isPending, type Run } from "./runs.ts";
import type { Ticket } from "./state.ts";
import { counted } from "./words.ts";

/** The same call made twice asks once. A question that cannot be put is journalled too. */
export function askAgent(draft: Draft, run: Run, { callId, to, topic, payload, waitSeconds }: AskAgent): void {
  const { ticket, now } = draft;
  if (requestFor(ticket, run.id, callId)) return;

  const peers = peersOf(ticket, run);
  const peer = peers.find(({ id, task }) => to === id || to === task.id) ?? peers.findLast(({ agent }) => agent === to);
  const reason = objection(ticket, run, to, peer);
  const seconds = waitSeconds === null ? null : Math.min(Math.max(1, waitSeconds), WAIT_SECONDS.most);
  const requestId = `req-${ticket.requests.length + 1}`;
  draft.add({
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
  if (reason) draft.add({ type: "RequestUndeliverable", requestId, reason });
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
  draft: Draft,
  run: Run,
  { requestId, facts }: Pick<AnswerAgent, "requestId" | "facts">,
): void {
  if (!questionsFor(draft.ticket, run).some(({ id }) => id === requestId)) return;
  receive(draft, run, [requestId]);
  draft.add({ type: "AgentReplied", requestId, by: run.id, facts });
  draft.withdrawRuns(
    (relay) => relay.answers === requestId && relay.id !== run.id && isPending(relay),
    "It has been answered.",
  );
}

/** Records that a run has been handed these questions, or the answers to them. */
export function receive(draft: Draft, run: Run, requestIds: readonly string[]): void {
  for (const request of draft.ticket.requests.filter(({ id }) => requestIds.includes(id))) {
    const { id: requestId, from, reply, received } = request;
    if (from === run.id && reply && !reply.received) draft.add({ type: "AnswerReceived", requestId, by: run.id });
    if (!received && questionsFor(draft.ticket, run).includes(request))
      draft.add({ type: "QuestionReceived", requestId, by: run.id });
  }
}

/** An addressee that is parked, blocked or finished cannot answer, so a relay does. That is why no two runs can deadlock. */
export function forwardQuestions(draft: Draft): void {
  for (const request of draft.ticket.requests.filter(isOpen)) {
    const { ticket } = draft;
    const [addressee, relay] = [findRun(ticket, request.addressee ?? undefined), relayFor(ticket, request)];
    const giveUp = (reason: string): void => draft.add({ type: "RequestUndeliverable", requestId: request.id, reason });

    if (findRun(ticket, request.from)?.status === "withdrawn") giveUp("The asker's task was withdrawn.");
    else if (relay && !isPending(relay)) giveUp(`${relay.agent} could not answer.`);
    else if (!relay && addressee && !isActive(addressee)) {
      const task = taskFor(addressee.agent, request.payload, { id: `relay of ${request.id}` });
      draft.queue({ kind: "relay", task, answers: request.id });
    }
  }
}

/** Only the waiting ends. The question stands, and its answer is delivered when it comes. */
export function timeOutWaits(draft: Draft): void {
  for (const { request, at } of waitDeadlines(draft.ticket)) {
    if (at <= draft.now.getTime()) draft.add({ type: "RequestTimedOut", requestId: request.id });
  }
}
