import { and, asc, eq, gt, ne } from "drizzle-orm";
import { daysBefore } from "../common/dates.ts";
import { decisionsOn, type PastAction } from "../ticket/actions/index.ts";
import { holdOnAccount } from "../ticket/escalations/index.ts";
import { threadOf } from "../ticket/intake/index.ts";
import { type Db, only } from "./database.ts";
import { loadTicket, loadTickets } from "./journal.ts";
import { accountHolds, accountTickets } from "./schema.ts";

/**
 * Lets one approval at a time check an account and act on it, so two tickets about one charge cannot both find it
 * unrefunded. A hold survives a crash, and needs no release: it ends when its ticket's journal says so. Gives the
 * ticket that has the account, when this one cannot.
 */
export async function holdAccount(
  db: Db,
  wanted: typeof accountHolds.$inferInsert,
): Promise<{ ticketId: number; because: "under_way" | "unknown_result" } | undefined> {
  const account = eq(accountHolds.customerId, wanted.customerId);
  return db.transaction(async (tx) => {
    await tx.insert(accountHolds).values(wanted).onConflictDoNothing();
    const { ticketId, escalationId } = only(await tx.select().from(accountHolds).where(account).for("update"));
    if (ticketId === wanted.ticketId && escalationId === wanted.escalationId) return undefined;

    const holder = await loadTicket(tx, ticketId);
    const because = holder && holdOnAccount(holder, escalationId);
    if (because) return { ticketId, because };
    await tx.update(accountHolds).set(wanted).where(account);
    return undefined;
  });
}

const HISTORY_DAYS = 365;

/** What approvers have decided for an account on its other tickets, oldest first. */
export async function accountHistory(
  db: Db,
  customerId: string | undefined,
  exceptTicket: number,
): Promise<PastAction[]> {
  if (!customerId) return [];
  const { ticketId, askedAt } = accountTickets;
  const rows = await db
    .select({ id: ticketId })
    .from(accountTickets)
    .where(
      and(
        eq(accountTickets.customerId, customerId),
        ne(ticketId, exceptTicket),
        gt(askedAt, daysBefore(new Date(), HISTORY_DAYS)),
      ),
    )
    .orderBy(asc(askedAt));
  const others =
    rows.length > 0
      ? await loadTickets(
          db,
          rows.map(({ id }) => id),
        )
      : [];
  return others.flatMap(({ id, ticket }) =>
    decisionsOn(ticket, customerId).map((decision) => ({ ...decision, ticketId: id, thread: threadOf(ticket) })),
  );
}
