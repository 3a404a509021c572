import type { Attempt } from "../../../src/store/checkpoints.ts";
import type { Row } from "./store.ts";

type Saving = Attempt & { day: string; microUsd: number; document: object | undefined };

/** Reservations, the day's spend and checkpoints, as the SQL in src/store keeps them. */
export function spendTables(rows: ReadonlyMap<number, Row>) {
  const days = new Map<string, number>();
  const checkpoints = new Map<string, { attempt: number; conversation: object | null }>();
  let lastCallId = 0;
  const rowOf = ({ ticketId }: Attempt) => rows.get(ticketId) as Row;
  const keyOf = ({ ticketId, runId }: Attempt) => `${ticketId} ${runId}`;

  function save(saving: Saving) {
    const { attempt, document } = saving;
    if (!document || !rowOf(saving).hasWork || (checkpoints.get(keyOf(saving))?.attempt ?? 0) > attempt) return false;
    checkpoints.set(keyOf(saving), { attempt, conversation: document });
    return true;
  }

  function book(saving: Saving, microUsd: number) {
    rowOf(saving).microUsd += microUsd;
    days.set(saving.day, (days.get(saving.day) ?? 0) + microUsd);
  }

  return {
    reserve_calls(call: Saving & { maxCalls: number; ticketCap: number; dayCap: number }) {
      const row = rowOf(call);
      if (!row.hasWork || (call.document && !save(call))) return undefined;
      const before = { calls: row.calls, micro_usd: row.microUsd };
      const { microUsd, ticketCap, dayCap, day } = call;
      const fits =
        microUsd === 0 || (row.microUsd + microUsd <= ticketCap && (days.get(day) ?? 0) + microUsd <= dayCap);
      if (row.calls >= call.maxCalls || !fits) return { ...before, call_id: null };
      row.calls++;
      book(call, microUsd);
      return { ...before, call_id: ++lastCallId };
    },
    settle_calls(call: Saving & { reserved: number }) {
      book(call, call.microUsd - call.reserved);
      return save(call) ? {} : undefined;
    },
    takeOverCheckpoint(taking: Attempt) {
      const { attempt = 0, conversation = null } = checkpoints.get(keyOf(taking)) ?? {};
      checkpoints.set(keyOf(taking), { attempt: Math.max(attempt, taking.attempt), conversation });
      return conversation;
    },
  };
}
