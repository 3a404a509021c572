import { eq, gte, inArray } from "drizzle-orm";
import { listCost, type ModelCall, type Usage, usageOf } from "../ticket/budget/index.ts";
import type { Db } from "./database.ts";
import { calls, daySpend } from "./schema.ts";

function callOf(row: typeof calls.$inferSelect): ModelCall {
  const { agent, at, inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, microUsd, priced, estimated } = row;
  const tokens = inputTokens + outputTokens + cacheReadTokens + cacheWriteTokens;
  const cost = priced ? { microUsd, warmMicroUsd: row.warmMicroUsd } : { microUsd: null, warmMicroUsd: null };
  const estimatedMicroUsd = row.engine === "rules" ? listCost(row.model, inputTokens, outputTokens) : cost.microUsd;
  return { runId: row.runId, agent, at: at.toISOString(), tokens, ...cost, estimatedMicroUsd, estimated };
}

export async function loadCalls(db: Db, ticketIds: readonly number[]): Promise<Map<number, ModelCall[]>> {
  const byTicket = new Map<number, ModelCall[]>(ticketIds.map((id) => [id, []]));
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

export async function spendToday(db: Db): Promise<{ shadow: boolean; usd: number }[]> {
  const rows = await db
    .select()
    .from(daySpend)
    .where(eq(daySpend.day, new Date().toISOString().slice(0, 10)));
  return [false, true].map((shadow) => ({
    shadow,
    usd: (rows.find((row) => row.shadow === shadow)?.microUsd ?? 0) / 1e6,
  }));
}
