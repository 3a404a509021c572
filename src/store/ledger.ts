import { count, eq, gte, inArray, sql, sum } from "drizzle-orm";
import { admitCall } from "../ticket/budget.ts";
import type { Limits, SpendLimit } from "../ticket/limits.ts";
import type { Charge, PlannedCall, Usage } from "../ticket/usage.ts";
import { type Db, only } from "./database.ts";
import { lockTicket } from "./journal.ts";
import { calls, daySpend } from "./schema.ts";

export interface Reservation {
  callId: number;
  day: string;
  microUsd: number;
}

export interface CallToReserve extends PlannedCall {
  ticketId: number;
  runId: string;
  agent: string;
}

/** Books the call at its worst case. The ticket's row and the day's are locked, so two calls cannot share the last cent. */
export async function reserveCall(
  db: Db,
  call: CallToReserve,
  limits: Limits,
): Promise<Reservation | { refused: SpendLimit | "withdrawn" }> {
  const at = new Date();
  const day = at.toISOString().slice(0, 10);

  return db.transaction(async (tx) => {
    if ((await lockTicket(tx, call.ticketId)) !== "working") return { refused: "withdrawn" };

    const ticket = await tx
      .select({ calls: count(), microUsd: sum(calls.microUsd).mapWith(Number) })
      .from(calls)
      .where(eq(calls.ticketId, call.ticketId))
      .then(only);
    const dayMicroUsd = call.microUsd > 0 ? await addToDay(tx, day, 0) : 0;
    const spent = { calls: ticket.calls, ticketMicroUsd: ticket.microUsd ?? 0, dayMicroUsd };
    const admission = admitCall(spent, call.microUsd, limits);
    if (!admission.admitted) return { refused: admission.reason };

    if (call.microUsd > 0) await addToDay(tx, day, call.microUsd);
    const { id } = await tx
      .insert(calls)
      .values({ ...call, at, estimated: true })
      .returning({ id: calls.id })
      .then(only);
    return { callId: id, day, microUsd: call.microUsd };
  });
}

/** Replaces the worst case with what the call used. It is not fenced: a superseded attempt's spend is still spend. */
export async function settleCall(db: Db, reservation: Reservation, charge: Charge): Promise<void> {
  await db.transaction(async (tx) => {
    await tx.update(calls).set(charge).where(eq(calls.id, reservation.callId));
    const difference = charge.microUsd - reservation.microUsd;
    if (difference !== 0) await addToDay(tx, reservation.day, difference);
  });
}

/** Locks the day's row, and gives its new total. */
async function addToDay(tx: Db, day: string, microUsd: number): Promise<number> {
  const rows = await tx
    .insert(daySpend)
    .values({ day, microUsd })
    .onConflictDoUpdate({ target: daySpend.day, set: { microUsd: sql`${daySpend.microUsd} + excluded.micro_usd` } })
    .returning({ microUsd: daySpend.microUsd });
  return only(rows).microUsd;
}

const TOTALS = {
  calls: count(),
  tokens: sum(
    sql`${calls.inputTokens} + ${calls.outputTokens} + ${calls.cacheReadTokens} + ${calls.cacheWriteTokens}`,
  ).mapWith(Number),
  microUsd: sum(calls.microUsd).mapWith(Number),
  priced: sql<boolean>`bool_and(${calls.priced})`,
  estimated: sql<boolean>`bool_or(${calls.estimated})`,
};

function usageOf(
  totals: { calls: number; tokens: number; microUsd: number; priced: boolean; estimated: boolean } | undefined,
): Usage {
  if (!totals || totals.calls === 0) return { calls: 0, tokens: 0, usd: 0, estimated: false };
  const { calls, tokens, microUsd, priced, estimated } = totals;
  return { calls, tokens, usd: priced ? microUsd / 1e6 : null, estimated };
}

/** Gives a function, since a ticket that has made no call still has a usage. */
export async function loadUsage(db: Db, ticketIds: readonly number[]): Promise<(ticketId: number) => Usage> {
  const rows = await db
    .select({ ticketId: calls.ticketId, ...TOTALS })
    .from(calls)
    .where(inArray(calls.ticketId, [...ticketIds]))
    .groupBy(calls.ticketId);
  return (id) => usageOf(rows.find(({ ticketId }) => ticketId === id));
}

/** The UTC day so far, which is the day that the daily limit counts. */
export async function usageToday(db: Db): Promise<Usage> {
  const midnight = new Date(new Date().setUTCHours(0, 0, 0, 0));
  return usageOf((await db.select(TOTALS).from(calls).where(gte(calls.at, midnight)))[0]);
}
