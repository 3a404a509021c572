/** The name of the run that writes the plan. No specialist may take it. */
export const TRIAGE = "triage";

export interface Task {
  agent: string;
  /** Self-contained: the specialist sees this and not the ticket. */
  prompt: string;
  /** The run whose task this one takes over, after "outside my scope". */
  replaces?: string;
}

/** After a reply or an edit, a plan holds only the changes: a specialist that it does not name keeps its findings. */
export interface Plan {
  tasks: Task[];
  /** Specialists that the ticket no longer needs. */
  dropped: string[];
  /** What the ticket asks that no specialist covers, which a person must take. */
  unowned: string | null;
}

/** Why the plan cannot run, in words that its author can act on. */
export function planFault({ tasks }: Plan, team: readonly string[]): string | undefined {
  const stranger = tasks.find(({ agent }) => !team.includes(agent));
  if (stranger) return `There is no specialist called "${stranger.agent}". Choose from: ${team.join(", ")}.`;

  const blank = tasks.find(({ prompt }) => prompt.trim() === "");
  return blank && `The task for ${blank.agent} is empty.`;
}
