import { and, eq, sql } from "drizzle-orm";
import { type Db, only } from "./database.ts";
import { checkpoints } from "./schema.ts";

export interface Attempt {
  ticketId: number;
  runId: string;
  attempt: number;
}

/** Reads the run's last checkpoint, or null, and shuts out every earlier attempt from writing another. */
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

/** False when a later attempt has taken over. */
export async function saveCheckpoint(db: Db, owner: Attempt, conversation: object): Promise<boolean> {
  const { ticketId, runId, attempt } = owner;
  const rows = await db
    .update(checkpoints)
    .set({ conversation })
    .where(and(eq(checkpoints.ticketId, ticketId), eq(checkpoints.runId, runId), eq(checkpoints.attempt, attempt)))
    .returning({ attempt: checkpoints.attempt });
  return rows.length > 0;
}
