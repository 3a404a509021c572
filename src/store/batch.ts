import { setImmediate } from "node:timers/promises";
import { type SQL, sql } from "drizzle-orm";
import { errorCode } from "../common/errors.ts";
import type { Db } from "./database.ts";
import { statement } from "./statement.ts";

const MAX_BATCH = 100;
/** Bad data, a broken constraint, a deadlock or a lock held too long. Nothing was written, and it may be one input's fault. */
const ROLLED_BACK = /^(22|23|40|55P03)/;

interface Waiting<Input, Row> {
  input: Input;
  resolve(row: Row | undefined): void;
  reject(error: unknown): void;
}

const lastTurns = new WeakMap<Db, Promise<void>>();

/**
 * One batch of any kind is in flight at a time. So the busier the database, the larger the next, and a ticket's runs fall
 * into step instead of waiting on each other's locks.
 */
function takeTurn(db: Db, work: () => Promise<void>): void {
  lastTurns.set(db, (lastTurns.get(db) ?? Promise.resolve()).then(() => setImmediate()).then(work));
}

export interface Batched<Input, Row> {
  /** Sent with whatever else is waiting. It resolves once it is committed. */
  together(db: Db, input: Input): Promise<Row | undefined>;
  alone(db: Db, input: Input): Promise<Row | undefined>;
  /** These and no others, in one statement. */
  atOnce(db: Db, inputs: readonly Input[]): Promise<(Row | undefined)[]>;
}

/**
 * A write that many tickets make at once, sent as one statement: one round trip and one commit for them all. `rest`
 * continues a WITH whose first table, `input`, has those columns and a number `n`. It gives at most one row for each `n`.
 * An input's `document` is large, so it travels as a line of its own rather than being escaped twice.
 */
export function batched<Input extends object, Row>(
  name: string,
  columns: Record<Exclude<keyof Input, "document">, string>,
  rest: SQL,
): Batched<Input, Row> {
  const types = Object.entries(columns).map(([column, type]) => `"${column}" ${type}`);
  const execute = statement<{ inputs: string; documents: string }, Row & { n: number }>(
    name,
    (value) => sql`
      with input as (
        select fields.*, document
        from json_to_recordset(${value("inputs")}::text::json) as fields (n int, ${sql.raw(types.join(", "))})
        left join unnest(string_to_array(${value("documents")}, chr(10), '')) with ordinality as lines (document, line)
          on line = n + 1
      ), ${rest}`,
  );
  const queues = new WeakMap<Db, Waiting<Input, Row>[]>();

  async function send(db: Db, inputs: readonly Input[]): Promise<(Row | undefined)[]> {
    const rows = await execute(db, {
      inputs: JSON.stringify(inputs.map((input, n) => ({ ...input, document: undefined, n }))),
      documents: inputs.map((input) => ("document" in input && JSON.stringify(input.document)) || "").join("\n"),
    });
    return inputs.map((_, n) => rows.find((row) => row.n === n));
  }

  async function settle(db: Db, batch: readonly Waiting<Input, Row>[]): Promise<void> {
    try {
      const rows = await send(
        db,
        batch.map(({ input }) => input),
      );
      for (const [n, { resolve }] of batch.entries()) resolve(rows[n]);
    } catch (error) {
      const retrySingly = batch.length > 1 && ROLLED_BACK.test(errorCode(error) ?? "");
      for (const one of batch) retrySingly ? await settle(db, [one]) : one.reject(error);
    }
  }

  return {
    atOnce: send,
    alone: async (db, input) => (await send(db, [input]))[0],
    together: (db, input) =>
      new Promise((resolve, reject) => {
        const queue = queues.get(db) ?? [];
        queues.set(db, queue);
        // The first of each batch books its turn, and those that come before the turn does share it.
        if (queue.push({ input, resolve, reject }) % MAX_BATCH === 1)
          takeTurn(db, () => settle(db, queue.splice(0, MAX_BATCH)));
      }),
  };
}

/** Every batch locks its tickets first, and in order, so that no two can deadlock. */
export const LOCK_TICKETS: SQL = sql`
  ticket as materialized (
    select id, has_work, calls, micro_usd from tickets
    where id = any(array(select "ticketId" from input)) order by id for no key update
  )`;

/** Without it the planner, which expects a hundred inputs, may read the whole table. */
export const IS_LOCKED: SQL = sql`tickets.id = any(array(select id from ticket))`;
