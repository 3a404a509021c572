import { and, eq, inArray, ne } from "drizzle-orm";
import { kindOf, type Remedy } from "../ticket/actions/index.ts";
import { holdsAccount } from "../ticket/escalations/index.ts";
import { type Db, only } from "./database.ts";
import { loadTicket } from "./journal.ts";
import { accountHolds, ordersByHand } from "./schema.ts";

/**
 * Lets one approval at a time check an account and act on it, so two tickets about one charge cannot both find it
 * unrefunded. A hold survives a crash, and needs no release: it ends when its ticket's journal says so.
 */
export async function holdAccount(db: Db, wanted: typeof accountHolds.$inferInsert): Promise<boolean> {
  const account = eq(accountHolds.customerId, wanted.customerId);
  return db.transaction(async (tx) => {
    await tx.insert(accountHolds).values(wanted).onConflictDoNothing();
    const { ticketId, escalationId } = only(await tx.select().from(accountHolds).where(account).for("update"));
    if (ticketId === wanted.ticketId && escalationId === wanted.escalationId) return true;

    const holder = await loadTicket(tx, ticketId);
    if (holder && holdsAccount(holder, escalationId)) return false;
    await tx.update(accountHolds).set(wanted).where(account);
    return true;
  });
}

function keysOf({ customerId, steps }: Remedy): string[] {
  return steps.map(({ action }) => JSON.stringify([customerId, ...kindOf(action).identity(action)]));
}

/** Another ticket that has left any of these actions with a person. Needs the account's hold. */
export async function leftByAnother(db: Db, ticketId: number, remedy: Remedy): Promise<number | undefined> {
  const [earlier] = await db
    .select()
    .from(ordersByHand)
    .where(and(inArray(ordersByHand.key, keysOf(remedy)), ne(ordersByHand.ticketId, ticketId)));
  return earlier?.ticketId;
}

export async function leaveWithPerson(db: Db, ticketId: number, remedy: Remedy): Promise<void> {
  await db
    .insert(ordersByHand)
    .values(keysOf(remedy).map((key) => ({ key, ticketId })))
    .onConflictDoNothing();
}
