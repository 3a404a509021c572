import { DAY_MS, isRecent } from "../../common/dates.ts";
import { boardsToClear, eraseTicket, markBoardsCleared, ticketsOpenedBefore } from "../../store/erasure.ts";
import { loadTickets } from "../../store/journal.ts";
import { refOf } from "../../ticket/views/index.ts";
import type { Services } from "../services.ts";

const LOOK_EVERY_MS = 600_000;
/** Erased at a time, so that a backlog leaves the database to live tickets. */
const BATCH = 20;

/** Whoever erased a ticket may have had no way to this Redis. An empty board, at a later position, shuts out late writes. */
export async function clearErasedBoards({ db, blackboard }: Services): Promise<void> {
  const ids = await boardsToClear(db);
  if (ids.length === 0) return;
  await Promise.all((await loadTickets(db, ids)).map(({ id, ticket }) => blackboard.write(id, ticket)));
  await markBoardsCleared(db, ids);
}

/** A periodic task. It does nothing for a while once nothing is older than `days`. */
export function retention(days: number, { db, log }: Services): () => Promise<void> {
  let finishedAt = -Infinity;
  return async () => {
    if (isRecent(finishedAt, LOOK_EVERY_MS)) return;
    const ids = await ticketsOpenedBefore(db, new Date(Date.now() - days * DAY_MS), BATCH);
    for (const id of ids) {
      await eraseTicket(db, id);
      log.info({ ticket: refOf(id) }, "Ticket erased, as it is past retentionDays");
    }
    if (ids.length < BATCH) finishedAt = Date.now();
  };
}
