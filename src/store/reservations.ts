import { sql } from "drizzle-orm";
import { admitModelCall, type Charge, microUsdOf, type PlannedCall, type SpendLimit } from "../ticket/budget/index.ts";
import type { Ticket } from "../ticket/state.ts";
import { batched, IS_LOCKED, LOCK_TICKETS } from "./batch.ts";
import type { Attempt } from "./checkpoints.ts";
import type { Db } from "./database.ts";

// A model call is two statements: one reserves its worst case, and one settles it. Each also checkpoints the run.
// Both lock the ticket's row and then the day's, so two calls cannot share the last cent.

export interface Reservation extends Attempt {
  callId: number;
  day: string;
  shadow: boolean;
  reserved: number;
}

export interface CallToReserve extends PlannedCall, Attempt {
  agent: string;
}

type Saving = Attempt & { document: object | undefined };
type DayAccount = Pick<Reservation, "day" | "shadow">;

const SAVING = { ticketId: "int", runId: "text", attempt: "int" };
const DAY_ACCOUNT = { day: "date", shadow: "boolean" };

/** Saves each conversation unless a later attempt has taken its run over, or its ticket is no longer at work. */
const SAVE_CHECKPOINTS = sql`
  saved as (
    insert into checkpoints (ticket_id, run_id, attempt, conversation)
    select distinct on (id, "runId") id, "runId", attempt, document::json
    from input join ticket on id = "ticketId"
    where has_work and document is not null
    order by id, "runId", attempt desc
    on conflict (ticket_id, run_id) do update set attempt = excluded.attempt, conversation = excluded.conversation
      where checkpoints.attempt <= excluded.attempt
    returning ticket_id, run_id, attempt
  )`;
const WAS_SAVED = sql`("ticketId", "runId", attempt) in (select * from saved)`;

type Reserving = CallToReserve &
  Saving &
  DayAccount & { at: string; maxCalls: number; ticketCap: number; dayCap: number };

// A call is refused if it does not fit beside the rest of its batch, so only a refusal of a call sent alone is final.
const reserve = batched<Reserving, { calls: number; micro_usd: string | number; call_id: number | null }>(
  "reserve_calls",
  {
    ...SAVING,
    ...DAY_ACCOUNT,
    ...{ agent: "text", engine: "text", model: "text", at: "timestamptz", microUsd: "bigint", priced: "boolean" },
    ...{ maxCalls: "bigint", ticketCap: "numeric", dayCap: "numeric" },
  },
  sql`${LOCK_TICKETS}, ${SAVE_CHECKPOINTS},
    ours as (
      select n, id, "runId", agent, engine, model, at, priced, day, shadow, "microUsd" as cost, "dayCap", calls, micro_usd,
        calls + count(*) over before <= "maxCalls"
          and ("microUsd" = 0 or micro_usd + sum("microUsd") over before <= "ticketCap") as affordable
      from input join ticket on id = "ticketId"
      where has_work and (document is null or ${WAS_SAVED})
      window before as (partition by id order by n)
    ), wanted as (
      select day, shadow, sum(cost) as cost, min("dayCap") as cap from ours where affordable and cost > 0 group by day, shadow
    ), granted as (
      insert into day_spend as account (day, shadow, micro_usd)
      select day, shadow, cost from wanted where cost <= cap order by day, shadow
      on conflict (day, shadow) do update set micro_usd = account.micro_usd + excluded.micro_usd
        where account.micro_usd + excluded.micro_usd <= (select cap from wanted where (day, shadow) = (account.day, account.shadow))
      returning day, shadow
    ), admitted as (
      select *, nextval('calls_id_seq')::int as call_id from ours
      where affordable and (cost = 0 or (day, shadow) in (select * from granted))
    ), counted as (
      update tickets set calls = calls + more, micro_usd = micro_usd + cost
      from (select id as ticket_id, count(*) as more, sum(cost) as cost from admitted group by id) as totals
      where ${IS_LOCKED} and id = ticket_id
    ), booked as (
      insert into calls (id, ticket_id, run_id, agent, engine, model, at, micro_usd, warm_micro_usd, priced, estimated)
      overriding system value
      select call_id, id, "runId", agent, engine, model, at, cost, cost, priced, true from admitted
    )
    select n, ours.calls, ours.micro_usd, call_id from ours left join admitted using (n)`,
);

const settle = batched<Reservation & Charge & Saving, object>(
  "settle_calls",
  {
    ...SAVING,
    ...DAY_ACCOUNT,
    ...{ callId: "int", reserved: "bigint", microUsd: "bigint", warmMicroUsd: "bigint", estimated: "boolean" },
    ...{ inputTokens: "int", outputTokens: "int", cacheReadTokens: "int", cacheWriteTokens: "int" },
  },
  sql`${LOCK_TICKETS}, ${SAVE_CHECKPOINTS},
    differences as (
      select id, day, shadow, "microUsd" - reserved as difference from input join ticket on id = "ticketId"
      where "microUsd" <> reserved
    ), counted as (
      update tickets set micro_usd = micro_usd + difference
      from (select id as ticket_id, sum(difference) as difference from differences group by id) as totals
      where ${IS_LOCKED} and id = ticket_id
    ), charged_to_day as (
      insert into day_spend as account (day, shadow, micro_usd)
      select day, shadow, sum(difference) from differences group by day, shadow order by day, shadow
      on conflict (day, shadow) do update set micro_usd = account.micro_usd + excluded.micro_usd
    ), booked as (
      update calls set input_tokens = "inputTokens", output_tokens = "outputTokens", cache_read_tokens = "cacheReadTokens",
        cache_write_tokens = "cacheWriteTokens", micro_usd = "microUsd", warm_micro_usd = "warmMicroUsd", estimated = input.estimated
      from input where id = any(array(select "callId" from input)) and id = "callId"
    )
    select n from input where ${WAS_SAVED}`,
);

/** Books the call at its worst case, after saving the conversation if one is given. */
export async function reserveCall(
  db: Db,
  call: CallToReserve,
  { limits, source }: Pick<Ticket, "limits" | "source">,
  conversation?: object,
): Promise<Reservation | { refused: SpendLimit | "withdrawn" }> {
  const { ticketId, runId, attempt, microUsd } = call;
  const at = new Date().toISOString();
  const account = { day: at.slice(0, 10), shadow: source.kind === "shadow" };
  const caps = { maxCalls: limits.calls, ticketCap: microUsdOf(limits.ticketUsd), dayCap: microUsdOf(limits.dayUsd) };
  const input = { ...call, ...account, ...caps, at, document: conversation };

  const inBatch = await reserve.together(db, input);
  const row = inBatch?.call_id === null ? await reserve.alone(db, input) : inBatch;
  if (!row) return { refused: "withdrawn" };
  if (row.call_id !== null) return { ticketId, runId, attempt, ...account, callId: row.call_id, reserved: microUsd };

  const admission = admitModelCall({ calls: row.calls, ticketMicroUsd: Number(row.micro_usd) }, microUsd, limits);
  return { refused: admission.admitted ? "dayUsd" : admission.reason };
}

/**
 * Replaces the worst case with what the call used, even for a superseded attempt, whose spend is still spend. False when
 * the conversation was not saved.
 */
export async function settleCall(
  db: Db,
  reservation: Reservation,
  charge: Charge,
  conversation?: object,
): Promise<boolean> {
  return (await settle.together(db, { ...reservation, ...charge, document: conversation })) !== undefined;
}
