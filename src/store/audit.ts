import { asc, gt } from "drizzle-orm";
import { replay } from "../ticket/evolve.ts";
import { type ActionRow, type AuditRow, actionRows, auditRows, personColumns, refOf } from "../ticket/views/index.ts";
import type { Db } from "./database.ts";
import { loadJournals } from "./journal.ts";
import { pauseHistory } from "./pauses.ts";
import { tickets } from "./schema.ts";

const PAGE = 200;

export interface AuditPage {
  rows: AuditRow[];
  actions: ActionRow[];
  /** What to pass as `after` for the next page. */
  next: number | null;
}

/** Ticket by ticket, oldest first, and after the last of them each pause and resume. */
export async function auditPage(db: Db, after: number): Promise<AuditPage> {
  const page = await db
    .select({ id: tickets.id })
    .from(tickets)
    .where(gt(tickets.id, after))
    .orderBy(asc(tickets.id))
    .limit(PAGE);
  const ids = page.map(({ id }) => id);
  const all = [...(await loadJournals(db, ids))].flatMap(([id, events]) => {
    const ticket = replay(events);
    return ticket ? [{ ref: refOf(id), ticket, events }] : [];
  });
  const rows = all.flatMap(({ ref, ticket, events }) => auditRows(ref, ticket, events));
  // Nobody can decide on what `ask` and `eval` propose.
  const actions = all.flatMap(({ ref, ticket }) => (ticket.mayAct ? actionRows(ref, ticket) : []));

  const next = ids[PAGE - 1] ?? null;
  for (const { paused, by, at } of next === null ? await pauseHistory(db) : []) {
    rows.push({ time: at.toISOString(), event: paused ? "paused" : "resumed", ...personColumns(by) });
  }
  return { rows, actions, next };
}
