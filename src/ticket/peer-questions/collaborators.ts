import { currentRuns, isDelegation } from "../lookups.ts";
import type { Run } from "../runs/index.ts";
import type { Ticket } from "../state.ts";

export function peersOf(ticket: Ticket, run: Run): Run[] {
  return currentRuns(ticket).filter((other) => isDelegation(other) && other.id !== run.id);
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
