import type { Fact } from "./report.ts";
import { currentRuns, findRun, isDelegation, type Run } from "./runs.ts";
import type { Ticket } from "./state.ts";

export const WAIT_SECONDS = { usual: 300, most: 3_600 };

export interface Asking {
  /** The asking run, and its call to `ask_agent`. */
  from: string;
  callId: string;
  /** As the asker named it. */
  to: string;
  /** The run that it was addressed to. Null when there is no such agent on the ticket. */
  addressee: string | null;
  topic: string;
  payload: string;
  /** When the asker stops waiting. Null when it does not wait at all. */
  waitsUntil: string | null;
}

/** A question from one agent to another. */
export interface Request extends Asking {
  id: string;
  round: number;
  received: boolean;
  reply: { runId: string; facts: Fact[]; at: string; received: boolean } | null;
  timedOut: boolean;
  undeliverable: string | null;
}

export function isOpen({ reply, undeliverable }: Request): boolean {
  return reply === null && undeliverable === null;
}

export function requestFor({ requests }: Ticket, runId: string, callId: string): Request | undefined {
  return requests.find((request) => request.from === runId && request.callId === callId);
}

/** The open questions that a run is parked on, or is about to be. */
export function awaitedBy({ requests }: Ticket, { id }: Run): Request[] {
  return requests.filter((one) => one.from === id && one.waitsUntil !== null && isOpen(one) && !one.timedOut);
}

export function waitDeadlines(ticket: Ticket): { request: Request; at: number }[] {
  const parked = ticket.runs.filter(({ status }) => status === "parked");
  return parked
    .flatMap((run) => awaitedBy(ticket, run))
    .map((request) => ({ request, at: Date.parse(request.waitsUntil ?? "") }));
}

export function relayFor({ runs }: Ticket, { id }: Request): Run | undefined {
  return runs.find(({ answers }) => answers === id);
}

/** The questions that a run may answer. */
export function questionsFor(ticket: Ticket, run: Run): Request[] {
  return ticket.requests.filter((one) => isOpen(one) && (one.addressee === run.id || one.id === run.answers));
}

export function questionsLeft({ requests, round, limits }: Ticket): number {
  return limits.peerQuestions - requests.filter((one) => one.round === round && one.addressee !== null).length;
}

export function peersOf(ticket: Ticket, run: Run): Run[] {
  return currentRuns(ticket).filter((other) => isDelegation(other) && other.id !== run.id);
}

/** Replies whose asker and author both still stand. Their facts are on the board even if the asker had finished. */
export function standingReplies(ticket: Ticket): { asker: Run; author: Run; facts: Fact[]; at: string }[] {
  return ticket.requests.flatMap(({ from, reply }) => {
    const [asker, author] = [findRun(ticket, from), findRun(ticket, reply?.runId)];
    const stands = reply && asker && author && asker.status !== "withdrawn" && author.status !== "withdrawn";
    return stands
      ? [{ asker, author, facts: reply.facts.filter(({ key }) => !author.overruledOn.includes(key)), at: reply.at }]
      : [];
  });
}

export interface Collaborator {
  id: string;
  type: "agent" | "person";
  role: string;
  task: string | null;
  status: string;
  run_id: string | null;
}

export function collaboratorsOf(ticket: Ticket): Collaborator[] {
  const agents = currentRuns(ticket)
    .filter(({ kind }) => kind === "task" || kind === "review")
    .map(({ id, agent, task, status }): Collaborator => {
      return { id: task.id, type: "agent", role: agent, task: task.prompt, status, run_id: id };
    });
  const people = peopleOn(ticket).map((id): Collaborator => {
    const role = id === ticket.author ? "support agent" : "colleague";
    return { id, type: "person", role, task: null, status: "reached by ask_human", run_id: null };
  });
  return [...agents, ...people];
}

export function peopleOn({ author, followUps, escalations }: Ticket): string[] {
  const ids = [author, ...followUps.map(({ user }) => user), ...escalations.map(({ decided }) => decided?.by.id)];
  return [...new Set(ids.filter((id) => typeof id === "string"))];
}
