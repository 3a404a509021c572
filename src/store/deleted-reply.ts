import { and, eq } from "drizzle-orm";
import type { Recorded } from "../ticket/events.ts";
import { isAside, isUnfinished } from "../ticket/lookups.ts";
import { type ReplyErased, withoutReply } from "../ticket/privacy/index.ts";
import type { Ticket } from "../ticket/state.ts";
import { EVENT_VERSION } from "../ticket/upcast/index.ts";
import { closeCheckpoints } from "./checkpoints.ts";
import type { Db } from "./database.ts";
import { events } from "./schema.ts";

/** Rewrites the rows that held deleted replies' words, and gives the journal as it then is. The ticket must be locked. */
export async function removeReplies(
  tx: Db,
  { id, ticket, journal }: { id: number; ticket: Ticket; journal: readonly Recorded[] },
  replies: readonly ReplyErased[],
): Promise<readonly Recorded[]> {
  const rewritten = replies.reduce<readonly Recorded[]>(withoutReply, journal);
  let position = 0;
  for (const [index, recorded] of rewritten.entries()) {
    if (!recorded.implied) position++;
    if (JSON.stringify(recorded) === JSON.stringify(journal[index])) continue;
    // The event has been upcast, so its row is now of this version whatever it was before.
    const { at: _, ...event } = recorded;
    await tx
      .update(events)
      .set({ event, version: EVENT_VERSION })
      .where(and(eq(events.ticketId, id), eq(events.position, position)));
  }

  // A run that read later replies was shown the earlier ones too.
  const asides = ticket.runs.filter((run) => isAside(run) && !isUnfinished(run)).map((run) => run.id);
  await closeCheckpoints(tx, id, [...new Set([...asides, ...replies.flatMap(({ runIds }) => runIds)])]);
  return rewritten;
}
