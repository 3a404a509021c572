import { z } from "zod";
import { type Escalation, openEscalations } from "./escalation.ts";
import { waitDeadlines } from "./requests.ts";
import type { Ticket } from "./state.ts";
import { callDeadlines } from "./tool-calls.ts";

const minutes = z.number().positive();

/** Each counts from when a person was first asked. Pinned when a ticket opens. */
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

/** Those still to come, soonest first. Only what holds work up expires: a handover waits for as long as it takes. */
export function deadlinesOf(escalation: Escalation, { deadlines, slack }: Ticket): Deadline[] {
  // Without Slack there is nobody to remind.
  if (!slack || escalation.status !== "open") return [];

  const after = (wait: number): number => Date.parse(askedAt(escalation)) + Math.round(wait * 60_000);
  const all: Deadline[] = [
    { step: "reminder", at: after(deadlines.remindMinutes) },
    { step: "backup", at: after(deadlines.backupMinutes) },
    { step: "expiry", at: after(deadlines.expireMinutes) },
  ];
  const expires = escalation.kind === "approval" || escalation.kind === "question";
  return all
    .slice(all.findIndex(({ step }) => step === escalation.nudges.at(-1)) + 1, expires ? 3 : 2)
    .filter(({ step, at }) => step === "expiry" || at > Date.parse(escalation.openedAt));
}

export function askedAt(escalation: Escalation): string {
  return (escalation.kind === "approval" && escalation.firstPutAt) || escalation.openedAt;
}

export function nextDeadline(ticket: Ticket): number | undefined {
  const forPeople = openEscalations(ticket).flatMap((escalation) => deadlinesOf(escalation, ticket));
  const times = [...forPeople, ...waitDeadlines(ticket), ...callDeadlines(ticket)].map(({ at }) => at);
  return times.length > 0 ? Math.min(...times) : undefined;
}
