import { count, eq, gte, inArray, sql, sum } from "drizzle-orm";
import { admitCall } from "../ticket/budget.ts";
import type { SpendLimit } from "../ticket/limits.ts";
import type { Ticket } from "../ticket/state.ts";
import { type Call, type Charge, type PlannedCall, type Usage, usageOf } from "../ticket/usage.ts";
import { type Db, only } from "./database.ts";
import { lockTicket } from "./journal.ts";
import { calls, daySpend } from "./schema.ts";

interface Pot {
  day: string;
  shadow: boolean;
}

export interface Reservation {
  callId: number;
  pot: Pot;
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
  { limits, shadowOf }: Pick<Ticket, "limits" | "shadowOf">,
): Promise<Reservation | { refused: SpendLimit | "withdrawn" }> {
  const at = new Date();
  const pot = { day: at.toISOString().slice(0, 10), shadow: shadowOf !== null };

  return db.transaction(async (tx) => {
    if ((await lockTicket(tx, call.ticketId)) !== "working") return { refused: "withdrawn" };

    const ticket = await tx
      .select({ calls: count(), microUsd: sum(calls.microUsd).mapWith(Number) })
      .from(calls)
      .where(eq(calls.ticketId, call.ticketId))
      .then(only);
    const dayMicroUsd = call.microUsd > 0 ? await addToDay(tx, pot, 0) : 0;
    const spent = { calls: ticket.calls, ticketMicroUsd: ticket.microUsd ?? 0, dayMicroUsd };
    const admission = admitCall(spent, call.microUsd, limits);
    if (!admission.admitted) return { refused: admission.reason };

    if (call.microUsd > 0) await addToDay(tx, pot, call.microUsd);
    const { id } = await tx
      .insert(calls)
      .values({ ...call, warmMicroUsd: call.microUsd, at, estimated: true })
      .returning({ id: calls.id })
      .then(only);
    return { callId: id, pot, microUsd: call.microUsd };
  });
}

/** Replaces the worst case with what the call used. It is not fenced: a superseded attempt's spend is still spend. */
export async function settleCall(db: Db, reservation: Reservation, charge: Charge): Promise<void> {
  await db.transaction(async (tx) => {
    await tx.update(calls).set(charge).where(eq(calls.id, reservation.callId));
    const difference = charge.microUsd - reservation.microUsd;
    if (difference !== 0) await addToDay(tx, reservation.pot, difference);
  });
}

/** Locks the day's row, and gives its new total. */
async function addToDay(tx: Db, pot: Pot, microUsd: number): Promise<number> {
  const rows = await tx
    .insert(daySpend)
    .values({ ...pot, microUsd })
    .onConflictDoUpdate({
      target: [daySpend.day, daySpend.shadow],
      set: { microUsd: sql`${daySpend.microUsd} + excluded.micro_usd` },
    })
    .returning({ microUsd: daySpend.microUsd });
  return only(rows).microUsd;
}

function callOf(row: typeof calls.$inferSelect): Call {
  const { agent, at, inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, microUsd, priced, estimated } = row;
  const tokens = inputTokens + outputTokens + cacheReadTokens + cacheWriteTokens;
  const cost = priced ? { microUsd, warmMicroUsd: row.warmMicroUsd } : { microUsd: null, warmMicroUsd: null };
  return { agent, at: at.toISOString(), tokens, ...cost, estimated };
}

export async function loadCalls(db: Db, ticketIds: readonly number[]): Promise<Map<number, Call[]>> {
  const byTicket = new Map<number, Call[]>(ticketIds.map((id) => [id, []]));
  const rows = await db
    .select()
    .from(calls)
    .where(inArray(calls.ticketId, [...ticketIds]))
    .orderBy(calls.id);
  for (const row of rows) byTicket.get(row.ticketId)?.push(callOf(row));
  return byTicket;
}

export async function loadUsage(db: Db, ticketId: number): Promise<Usage> {
  return usageOf((await loadCalls(db, [ticketId])).get(ticketId) ?? []);
}

/** The UTC day so far, which is the day that the daily limits count. */
export async function usageToday(db: Db): Promise<Usage> {
  const midnight = new Date(new Date().setUTCHours(0, 0, 0, 0));
  return usageOf((await db.select().from(calls).where(gte(calls.at, midnight))).map(callOf));
}
