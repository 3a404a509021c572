import { type Placeholder, type SQL, sql } from "drizzle-orm";
import { admitCall, microUsdOf } from "../ticket/budget.ts";
import type { SpendLimit } from "../ticket/limits.ts";
import type { Ticket } from "../ticket/state.ts";
import type { Charge, PlannedCall } from "../ticket/usage.ts";
import type { Attempt } from "./checkpoints.ts";
import type { Db } from "./database.ts";
import { statement } from "./statement.ts";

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

type Saving = Attempt & { conversation: string | null };

/** Gives a row unless a later attempt has taken the run over, or the ticket is no longer at work. */
function saveCheckpoint(value: (key: keyof Saving) => Placeholder): SQL {
  return sql`
    insert into checkpoints (ticket_id, run_id, attempt, conversation)
    select id, ${value("runId")}, ${value("attempt")}::int, conversation::json
    from ticket, cast(${value("conversation")} as text) as conversation
    where status = 'working' and conversation is not null
    on conflict (ticket_id, run_id) do update set attempt = excluded.attempt, conversation = excluded.conversation
      where checkpoints.attempt <= excluded.attempt
    returning attempt`;
}

type Reserving = CallToReserve &
  Saving & {
    saves: boolean;
    at: string;
    day: string;
    shadow: boolean;
    maxCalls: number;
    ticketCap: number;
    dayCap: number;
  };

const reserve = statement<Reserving, { calls: number; micro_usd: string | number; call_id: number | null }>(
  "reserve_call",
  (value) => sql`
    with ticket as (
      select id, status, calls, micro_usd, ${value("microUsd")}::bigint as cost
      from tickets where id = ${value("ticketId")} for no key update
    ), saved as (${saveCheckpoint(value)}
    ), ours as (
      select * from ticket where status = 'working' and (not ${value("saves")}::boolean or exists (select from saved))
    ), affordable as (
      select * from ours where calls < ${value("maxCalls")} and (cost = 0 or micro_usd + cost <= ${value("ticketCap")})
    ), day as (
      insert into day_spend (day, shadow, micro_usd)
      select ${value("day")}::date, ${value("shadow")}::boolean, cost from affordable where cost between 1 and ${value("dayCap")}
      on conflict (day, shadow) do update set micro_usd = day_spend.micro_usd + excluded.micro_usd
        where day_spend.micro_usd + excluded.micro_usd <= ${value("dayCap")}
      returning day
    ), admitted as (
      update tickets set calls = affordable.calls + 1, micro_usd = affordable.micro_usd + cost
      from affordable where tickets.id = affordable.id and (cost = 0 or exists (select from day))
      returning tickets.id, cost
    ), call as (
      insert into calls (ticket_id, run_id, agent, engine, model, at, micro_usd, warm_micro_usd, priced, estimated)
      select id, ${value("runId")}, ${value("agent")}, ${value("engine")}, ${value("model")}, ${value("at")}::timestamptz,
        cost, cost, ${value("priced")}::boolean, true
      from admitted
      returning id
    )
    select calls, micro_usd, (select id from call) as call_id from ours`,
);

const settle = statement<Reservation & Charge & Saving & { difference: number }, { attempt: number }>(
  "settle_call",
  (value) => sql`
    with ticket as (
      update tickets set micro_usd = micro_usd + ${value("difference")} where id = ${value("ticketId")} returning id, status
    ), day as (
      update day_spend set micro_usd = micro_usd + ${value("difference")}
      where day = ${value("day")} and shadow = ${value("shadow")} and ${value("difference")}::bigint <> 0
        and exists (select from ticket)
    ), call as (
      update calls set input_tokens = ${value("inputTokens")}, output_tokens = ${value("outputTokens")},
        cache_read_tokens = ${value("cacheReadTokens")}, cache_write_tokens = ${value("cacheWriteTokens")},
        micro_usd = ${value("microUsd")}, warm_micro_usd = ${value("warmMicroUsd")}, estimated = ${value("estimated")}
      where id = ${value("callId")}
    )
    ${saveCheckpoint(value)}`,
);

/** Books the call at its worst case, after saving the conversation if one is given. */
export async function reserveCall(
  db: Db,
  call: CallToReserve,
  { limits, shadowOf }: Pick<Ticket, "limits" | "shadowOf">,
  conversation?: object,
): Promise<Reservation | { refused: SpendLimit | "withdrawn" }> {
  const { ticketId, runId, attempt, microUsd } = call;
  const at = new Date().toISOString();
  const pot = { day: at.slice(0, 10), shadow: shadowOf !== null };
  const caps = { maxCalls: limits.calls, ticketCap: microUsdOf(limits.ticketUsd), dayCap: microUsdOf(limits.dayUsd) };
  const saving = {
    saves: conversation !== undefined,
    conversation: conversation ? JSON.stringify(conversation) : null,
  };

  const [row] = await reserve(db, { ...call, ...pot, ...caps, ...saving, at });
  if (!row) return { refused: "withdrawn" };
  if (row.call_id !== null) return { ticketId, runId, attempt, ...pot, callId: row.call_id, reserved: microUsd };

  const admission = admitCall({ calls: row.calls, ticketMicroUsd: Number(row.micro_usd) }, microUsd, limits);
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
  const difference = charge.microUsd - reservation.reserved;
  const saved = await settle(db, {
    ...reservation,
    ...charge,
    difference,
    conversation: conversation ? JSON.stringify(conversation) : null,
  });
  return saved.length > 0;
}
