/** The name of the run that writes the plan. No specialist may take it. */
export const TRIAGE = "triage";

/** The one agent that does every specialist's work in `single` mode. */
export const GENERALIST = "generalist";

/** `team`: triage picks the specialists. `fanout`: all of them, always. `single`: the generalist alone. */
export const MODES = ["team", "single", "fanout"] as const;
export type Mode = (typeof MODES)[number];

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
export function planFault(
  { tasks }: Plan,
  { team, mode }: { team: readonly string[]; mode: Mode },
): string | undefined {
  const stranger = tasks.find(({ agent }) => !team.includes(agent) && !(mode === "single" && agent === GENERALIST));
  if (stranger) return `There is no specialist called "${stranger.agent}". Choose from: ${team.join(", ")}.`;

  const blank = tasks.find(({ prompt }) => prompt.trim() === "");
  return blank && `The task for ${blank.agent} is empty.`;
}
