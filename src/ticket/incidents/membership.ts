import { isSameData } from "../../common/same-data.ts";
import type { Changes } from "../changes.ts";
import { actsOnNews, restartTriage, revise, revive } from "../intake/index.ts";
import { currentRuns } from "../lookups.ts";
import { advance, invalidate, taskFor } from "../plans/index.ts";
import type { Run } from "../runs/index.ts";
import type { Ticket } from "../state.ts";
import type { Membership } from "./events.ts";

// What a ticket does when an incident tells it something. The ticket never reads the incident.

function isLate({ incident, leftIncident }: Ticket, { id, position }: Pick<Membership, "id" | "position">): boolean {
  return [incident, leftIncident].some((known) => known?.id === id && known.position >= position);
}

export function followIncident(changes: Changes, { id, position, reply, isOver, thread }: Membership): void {
  const { incident: was } = changes.ticket;
  const told = { id, position, reply, isOver, thread };
  const isBoundElsewhere = was && was.id !== id && !(was.isOver && was.id < id);
  if (isLate(changes.ticket, told) || isBoundElsewhere || (was && isSameData({ ...was, position }, told))) return;

  changes.add({ type: "IncidentFollowed", ...told });
  if (was) advance(changes);
  else startAfresh(changes, "It is part of an incident.");
}

export function leaveIncident(changes: Changes, { id, position }: Pick<Membership, "id" | "position">): void {
  const { incident } = changes.ticket;
  if (isLate(changes.ticket, { id, position }) || (incident && incident.id !== id)) return;

  changes.add({ type: "IncidentLeft", id, position });
  startAfresh(changes, "It was taken out of the incident.");
}

/** "It is fixed" is no answer to news that came after the end. */
export function leaveEndedIncident(changes: Changes): void {
  const { incident } = changes.ticket;
  const types = changes.events.map(({ type }) => type);
  if (!incident?.isOver || !types.includes("RevisionRaised") || types.includes("IncidentFollowed")) return;

  changes.add({ type: "IncidentLeft", id: incident.id, position: incident.position });
  startAfresh(changes, "There was news after the incident ended.");
}

/** What was found so far may blame something else. */
function startAfresh(changes: Changes, reason: string): void {
  if (!actsOnNews(changes.ticket) || changes.ticket.threadLimit) return;

  revive(changes);
  if (currentRuns(changes.ticket).some(({ kind }) => kind !== "triage")) revise(changes);
  invalidate(changes, ({ kind }) => kind !== "triage", reason);
  restartTriage(changes, reason);
}

/** An incident is investigated once, as an aside on its first ticket. That run sees no account. */
export function investigateIncident(changes: Changes, agent: string): void {
  const { ticket } = changes;
  if (!ticket.incident || ticket.cancellation !== null || investigationOn(ticket)) return;

  const prompt = `Several customers are reporting the fault that this ticket describes, so it is being handled as one incident. Find out what is known of it, starting with the status page. An incident that is resolved, or is about something else, is not its cause. Your reply goes to all of those customers: say that we know of the problem, add only what your sources show, and name no customer.`;
  changes.queue({ kind: "incident", task: taskFor(agent, prompt, { id: "incident", queries: [] }) });
}

export function investigationOn({ runs }: Ticket): Run | undefined {
  return runs.find(({ kind }) => kind === "incident");
}
