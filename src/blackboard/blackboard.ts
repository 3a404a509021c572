import type { Redis } from "ioredis";
import { type Board, type BoardEntry, boardOf } from "../ticket/facts/index.ts";
import type { Ticket } from "../ticket/state.ts";

/** A board can always be rebuilt from the journal, so Redis need not keep it for long. */
const KEEP_SECONDS = 7 * 24 * 3600;
const POSITION = "@position";

// KEYS[1]: the board. ARGV: journal position, seconds to keep, then field and value pairs.
// Replaces the board unless a later position is already there. Values stay opaque: cjson would damage them.
const REPLACE_BOARD = `
if tonumber(redis.call("HGET", KEYS[1], "${POSITION}") or "0") >= tonumber(ARGV[1]) then return 0 end
redis.call("DEL", KEYS[1])
redis.call("HSET", KEYS[1], "${POSITION}", ARGV[1])
for i = 3, #ARGV, 2 do redis.call("HSET", KEYS[1], ARGV[i], ARGV[i + 1]) end
redis.call("EXPIRE", KEYS[1], ARGV[2])
return 1`;

/** A hash for each ticket, with one field for each fact. The core works out the merge, and this applies it. */
export interface Blackboard {
  write(ticketId: number, ticket: Ticket): Promise<void>;
  /** Rebuilds the board first when Redis has lost it or is behind the journal. */
  read(ticketId: number, ticket: Ticket): Promise<Board>;
}

export function createBlackboard(redis: Redis, prefix: string): Blackboard {
  const keyOf = (ticketId: number): string => `${prefix}:board:${ticketId}`;

  async function write(ticketId: number, ticket: Ticket): Promise<void> {
    const fields = [...boardOf(ticket)].flatMap(([key, entries]) => [key, JSON.stringify(entries)]);
    await redis.eval(REPLACE_BOARD, 1, keyOf(ticketId), ticket.boardPosition, KEEP_SECONDS, ...fields);
  }

  async function read(ticketId: number, ticket: Ticket): Promise<Board> {
    // A command would wait for Redis to come back, and a person who pressed a button cannot.
    if (redis.status !== "ready") return boardOf(ticket);
    const { [POSITION]: position = 0, ...fields } = await redis.hgetall(keyOf(ticketId));
    if (Number(position) >= ticket.boardPosition) {
      return new Map(
        Object.entries(fields).map(([key, entries]): [string, BoardEntry[]] => [key, JSON.parse(entries)]),
      );
    }
    await write(ticketId, ticket);
    return boardOf(ticket);
  }

  return { write, read };
}
