import { eq, inArray } from "drizzle-orm";
import type { Recorded } from "../ticket/events.ts";
import type { HelpdeskLink } from "../ticket/helpdesk/index.ts";
import type { Ticket } from "../ticket/state.ts";
import type { Db } from "./database.ts";
import { helpdeskState, tickets } from "./schema.ts";

export function keyOf({ system, id }: Pick<HelpdeskLink, "system" | "id">): string {
  return `${system}:${id}`;
}

/** The live tickets that follow these helpdesk tickets. */
export async function ticketsFollowing(
  db: Db,
  system: HelpdeskLink["system"],
  ids: readonly string[],
): Promise<number[]> {
  const keys = ids.map((id) => keyOf({ system, id }));
  const rows = await db.select({ id: tickets.id }).from(tickets).where(inArray(tickets.follows, keys));
  return rows.map(({ id }) => id);
}

/** Keeps the row in step with these events. Doing so for events that are then not stored does no lasting harm. */
export async function noteHelpdeskTicket(
  db: Db,
  id: number,
  { helpdesk }: Ticket,
  recorded: readonly Recorded[],
): Promise<void> {
  for (const event of helpdesk && id > 0 ? recorded : []) {
    const row = eq(tickets.id, id);
    if (event.type === "ConversationRead")
      await db.update(tickets).set({ helpdeskNumber: event.conversation.number }).where(row);
    if (event.type === "TicketCancelled") await db.update(tickets).set({ follows: null }).where(row);
  }
}

type State = Omit<typeof helpdeskState.$inferSelect, "id">;

export async function readHelpdeskState(db: Db): Promise<State> {
  const [state = { readUntil: null, notesStopped: false }] = await db.select().from(helpdeskState);
  return state;
}

export async function changeHelpdeskState(db: Db, change: Partial<State>): Promise<void> {
  await db.insert(helpdeskState).values(change).onConflictDoUpdate({ target: helpdeskState.id, set: change });
}
