import { and, eq, inArray, ne } from "drizzle-orm";
import { holdsAccount } from "../ticket/remedy.ts";
import type { Remedy } from "../ticket/state.ts";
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

/** Records the order, unless another ticket has ordered any of it: then it gives that ticket. Needs the account's hold. */
export async function orderByHand(
  db: Db,
  ticketId: number,
  { customerId, steps }: Remedy,
): Promise<number | undefined> {
  const keys = steps.map(({ action: { type, target, basis } }) => JSON.stringify([customerId, type, target, basis]));
  const [earlier] = await db
    .select()
    .from(ordersByHand)
    .where(and(inArray(ordersByHand.key, keys), ne(ordersByHand.ticketId, ticketId)));
  if (!earlier)
    await db
      .insert(ordersByHand)
      .values(keys.map((key) => ({ key, ticketId })))
      .onConflictDoNothing();
  return earlier?.ticketId;
}
