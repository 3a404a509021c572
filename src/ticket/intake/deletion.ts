import type { Changes } from "../changes.ts";
import { isAside, isUnfinished } from "../lookups.ts";
import type { Run } from "../runs/index.ts";
import type { ThreadReply } from "./fold.ts";

const REASON = "A reply was deleted.";

/**
 * Names the runs that could have read a deleted reply, so that their words go with its own, and stops them. With `redo`,
 * finished work is withdrawn too. Gives whether the ticket's findings could rest on it.
 */
export function eraseReply(changes: Changes, { ts, counted }: ThreadReply, redo: boolean): boolean {
  const couldHaveRead = (run: Run): boolean =>
    run.replyTs === ts || (counted !== undefined && run.kind !== "read" && !counted.endedBefore.includes(run.id));
  const runs = changes.ticket.runs.filter(couldHaveRead);
  const runIds = runs.map(({ id }) => id);
  const reachedWork = runs.some((run) => !isAside(run));

  changes.add({ type: "ReplyErased", ts, runIds, since: counted?.position ?? null, replans: reachedWork && redo });
  changes.withdrawEscalations(({ cause, about }) => cause === "follow_up" && about === ts, REASON);
  changes.withdrawRuns((run) => runIds.includes(run.id) && (isUnfinished(run) || (redo && !isAside(run))), REASON);
  return reachedWork;
}
