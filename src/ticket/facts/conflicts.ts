import { z } from "zod";
import { describeAction } from "../actions/index.ts";
import type { Run } from "../runs/index.ts";
import type { Ticket } from "../state.ts";
import { standingReplies } from "./board.ts";
import { type Fact, sourceLabel } from "./fact.ts";
import { reportsOf } from "./report.ts";

export const Conflict = z.object({
  /** A fact's key, or an action's target. */
  key: z.string(),
  about: z.enum(["fact", "action"]),
  subject: z.string(),
  sides: z.array(
    z.object({
      says: z.string(),
      sources: z.array(z.string()),
      specialists: z.array(z.string()),
      runIds: z.array(z.string()),
    }),
  ),
});
export type Conflict = z.infer<typeof Conflict>;

export function conflictsOf(ticket: Ticket): Conflict[] {
  const conflicts = new Map<string, Conflict>();
  function note(topic: Omit<Conflict, "sides">, run: Run, says: string, facts: readonly Fact[]): void {
    const conflict = conflicts.get(topic.key) ?? { ...topic, sides: [] };
    conflicts.set(topic.key, conflict);
    const side = conflict.sides.find((known) => known.says === says) ?? {
      says,
      sources: [],
      specialists: [],
      runIds: [],
    };
    if (!conflict.sides.includes(side)) conflict.sides.push(side);
    side.sources = [...new Set([...side.sources, ...facts.map(sourceLabel)])];
    if (!side.specialists.includes(run.agent)) side.specialists.push(run.agent);
    side.runIds.push(run.id);
  }

  for (const { run, report } of reportsOf(ticket)) {
    for (const fact of report.facts)
      note({ key: fact.key, about: "fact", subject: fact.title }, run, fact.value, [fact]);
    for (const action of report.actions) {
      const topic = { key: action.target, about: "action", subject: `what to do about ${action.target}` } as const;
      note(topic, run, describeAction(action), report.facts);
    }
  }
  for (const { author, facts } of standingReplies(ticket)) {
    for (const fact of facts) note({ key: fact.key, about: "fact", subject: fact.title }, author, fact.value, [fact]);
  }
  return [...conflicts.values()].filter(({ sides }) => sides.length > 1);
}
