import { and, asc, eq, gt } from "drizzle-orm";
import { latestCredibleTime } from "../common/dates.ts";
import { nextDeadline } from "../ticket/deadlines.ts";
import { owed } from "../ticket/owed.ts";
import type { Db } from "./database.ts";
import { loadTickets } from "./journal.ts";
import { tickets } from "./schema.ts";

const BATCH = 100;

/** Only a deadline puts the sweeper's next look far off. Any other such date came from a clock that was ahead. */
export async function repairDueDates(db: Db, lane: string): Promise<void> {
  const isFarOff = and(eq(tickets.lane, lane), gt(tickets.dueAt, latestCredibleTime()));
  const rows = await db
    .select({ id: tickets.id, dueAt: tickets.dueAt })
    .from(tickets)
    .where(isFarOff)
    .orderBy(asc(tickets.id));
  for (let start = 0; start < rows.length; start += BATCH) {
    const stored = new Map(rows.slice(start, start + BATCH).map(({ id, dueAt }) => [id, Number(dueAt)]));
    for (const { id, ticket } of await loadTickets(db, [...stored.keys()])) {
      const due = owed(ticket).length > 0 ? Date.now() : (nextDeadline(ticket) ?? Infinity);
      if (due >= (stored.get(id) ?? 0)) continue;
      await db
        .update(tickets)
        .set({ dueAt: new Date(due) })
        .where(and(eq(tickets.id, id), eq(tickets.position, ticket.position)));
    }
  }
}
