import { DAY_MS, daysBefore } from "../../common/dates.ts";
import type { Changes } from "../changes.ts";
import type { RecordCheck } from "../commands.ts";
import { findEscalation } from "../lookups.ts";
import type { Ticket } from "../state.ts";
import { describeAction, kindOf } from "./action.ts";
import { remedyOf } from "./approvals.ts";
import { endStep, recordResult, stopRemedy } from "./execution.ts";
import type { Remedy, Step } from "./fold.ts";

// A pending action is looked up until it settles, and a refund that has succeeded until it can no longer fail.

/** Each wait is this many times the time since the result, within these bounds. */
const WAITS = {
  pending: { growth: 1, shortestMs: 5_000, longestMs: 3_600_000 },
  succeeded: { growth: 3, shortestMs: 60_000, longestMs: DAY_MS },
};
/** After this long a person is asked to look into it. */
const MAX_PENDING_DAYS = 14;

function nextCheckOf({ action, result, resultAt, checkedAt, isCheckDue }: Step): number | undefined {
  if (!result || !("receipt" in result) || !resultAt || !checkedAt || isCheckDue) return undefined;
  const ageMs = Date.parse(checkedAt) - Date.parse(resultAt);
  if (result.status === "succeeded" && ageMs >= kindOf(action).followDays * DAY_MS) return undefined;
  const { growth, shortestMs, longestMs } = WAITS[result.status];
  return Date.parse(checkedAt) + Math.min(Math.max(growth * ageMs, shortestMs), longestMs);
}

export function checkDeadlines({ remedies }: Ticket): { escalationId: string; step: number; at: number }[] {
  return remedies.flatMap(({ escalationId, steps }) =>
    steps.flatMap((one, step) => {
      const at = nextCheckOf(one);
      return at === undefined ? [] : [{ escalationId, step, at }];
    }),
  );
}

export function markChecksDue(changes: Changes): void {
  for (const { at, ...step } of checkDeadlines(changes.ticket))
    if (at <= changes.now.getTime()) changes.add({ type: "ActionCheckDue", ...step });
}

/** Records what a lookup found. One that failed has no result, and waits for the next. */
export function recordCheck(changes: Changes, { escalationId, step, result, facts }: RecordCheck): void {
  const remedy = remedyOf(changes.ticket, escalationId);
  const was = remedy?.steps[step];
  if (!remedy || !was?.isCheckDue) return;
  changes.add({ type: "ActionChecked", escalationId, step });

  if (was.result?.status === "succeeded") {
    if (result?.status !== "failed") return;
    recordResult(changes, remedy, step, result, facts);
    const reason = `This had gone through, and has since failed: ${describeAction(was.action)} (${result.reason}). The customer may have been told that it was done.`;
    changes.escalate({ kind: "handover", cause: "action_failed", reason });
  } else if (result && result.status !== "pending") {
    endStep(changes, remedy, step, result, facts);
    if (hasChangedSince(changes.ticket, remedy)) stopRemedy(changes, escalationId);
  } else if (new Date(was.resultAt ?? 0) < daysBefore(changes.now, MAX_PENDING_DAYS)) {
    endStep(changes, remedy, step, { status: "unknown", reason: `it is still pending after ${MAX_PENDING_DAYS} days` });
  }
}

/** A step can be pending for days, and the thread may have called off the steps after it. */
function hasChangedSince(ticket: Ticket, { escalationId }: Remedy): boolean {
  const { revision = 0, decided } = findEscalation(ticket, escalationId) ?? {};
  const hasReply = ticket.followUps.some(({ isHarmless, at }) => !isHarmless && at > (decided?.at ?? ""));
  return hasReply || revision < ticket.revision;
}
