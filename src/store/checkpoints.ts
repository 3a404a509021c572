import { sql } from "drizzle-orm";
import { type Db, only } from "./database.ts";
import { checkpoints } from "./schema.ts";

export interface Attempt {
  ticketId: number;
  runId: string;
  attempt: number;
}

/** Reads the run's last checkpoint, or null, and shuts out every earlier attempt. The ledger writes them. */
export async function takeOverCheckpoint(db: Db, attempt: Attempt): Promise<unknown> {
  const rows = await db
    .insert(checkpoints)
    .values(attempt)
    .onConflictDoUpdate({
      target: [checkpoints.ticketId, checkpoints.runId],
      set: { attempt: sql`greatest(${checkpoints.attempt}, excluded.attempt)` },
    })
    .returning({ conversation: checkpoints.conversation });
  return only(rows).conversation;
}

/** Higher than any real attempt. */
const LAST_ATTEMPT = 2 ** 31 - 1;

/** Empties those runs' checkpoints for good: a worker that is still at one can save no more. */
export async function closeCheckpoints(db: Db, ticketId: number, runIds: readonly string[]): Promise<void> {
  if (runIds.length === 0) return;
  const fence = { attempt: LAST_ATTEMPT, conversation: null };
  await db
    .insert(checkpoints)
    .values(runIds.map((runId) => ({ ticketId, runId, ...fence })))
    .onConflictDoUpdate({ target: [checkpoints.ticketId, checkpoints.runId], set: fence });
}
