import { z } from "zod";
import { afterWorkingTime } from "../../common/working-hours.ts";
import type { Changes } from "../changes.ts";
import { openEscalations } from "../lookups.ts";
import type { Ticket } from "../state.ts";
import { rulesOf } from "./causes.ts";
import type { Escalation } from "./fold.ts";
import { afterExpiry } from "./reasons.ts";

const minutes = z.number().positive();

/** Each counts working time from when a person was first asked. Pinned when a ticket opens. */
export const Deadlines = z
  .strictObject({
    remindMinutes: minutes.default(60),
    backupMinutes: minutes.default(240),
    expireMinutes: minutes.default(1_440),
  })
  .refine(
    ({ remindMinutes, backupMinutes, expireMinutes }) => remindMinutes < backupMinutes && backupMinutes < expireMinutes,
    "remindMinutes (default 60) must be less than backupMinutes (240), and that less than expireMinutes (1440)",
  );
export type Deadlines = z.infer<typeof Deadlines>;

export interface Deadline {
  step: "reminder" | "backup" | "expiry";
  at: number;
}

/** Those still to come, soonest first. */
export function deadlinesOf(escalation: Escalation, { deadlines, hours, destinations }: Ticket): Deadline[] {
  // A ticket that is shown nowhere has nobody to remind.
  if (destinations.length === 0 || escalation.status !== "open" || rulesOf(escalation).isQuiet) return [];

  const after = (wait: number): number =>
    afterWorkingTime(Date.parse(askedAt(escalation)), Math.round(wait * 60_000), hours);
  const all: Deadline[] = [
    { step: "reminder", at: after(deadlines.remindMinutes) },
    { step: "backup", at: after(deadlines.backupMinutes) },
    { step: "expiry", at: after(deadlines.expireMinutes) },
  ];
  const { expires } = rulesOf(escalation);
  return all
    .slice(all.findIndex(({ step }) => step === escalation.nudges.at(-1)) + 1, expires ? 3 : 2)
    .filter(({ step, at }) => step === "expiry" || at > Date.parse(escalation.openedAt));
}

export function askedAt(escalation: Escalation): string {
  return (escalation.kind === "approval" && escalation.firstPutAt) || escalation.openedAt;
}

/** After downtime only the latest step that is due is taken: nobody needs a reminder of what has expired. */
export function meetDeadlines(changes: Changes): void {
  for (const escalation of openEscalations(changes.ticket)) {
    const { id: escalationId } = escalation;
    const step = deadlinesOf(escalation, changes.ticket).findLast(({ at }) => at <= changes.now.getTime())?.step;
    if (step === "expiry") {
      changes.add({ type: "EscalationExpired", escalationId });
      const notice = afterExpiry(escalation);
      if (notice) changes.escalate(notice);
    } else if (step) {
      changes.add({ type: "EscalationNudged", escalationId, step });
    }
  }
}
