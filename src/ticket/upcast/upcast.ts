import { z } from "zod";
import { Event, type Recorded } from "../events.ts";
import { replay } from "../evolve.ts";
import type { Ticket } from "../state.ts";
import { fromVersion1 } from "./version-1.ts";

/** Stored with every event. docs/recipes.md says when and how to raise it. */
export const EVENT_VERSION = 2;

/** An event in the shape of any version. */
export interface OlderEvent {
  type: string;
  [field: string]: unknown;
}

/** Rewrites an event for the next version, as one event or several. `ticket` is the state before it. */
type Upcaster = (event: OlderEvent, ticket: Ticket | undefined) => OlderEvent[];

/** By the version that each one reads. */
const UPCASTERS: Record<number, Upcaster> = { 1: fromVersion1 };

const Stored = z.looseObject({ type: z.string(), redraws: z.array(z.string()).optional() });

export interface StoredEvent {
  version: number;
  at: string;
  event: unknown;
}

/** Brings stored events up to date and parses them. `from` is the state before the first, unless that opens the ticket. */
export function readEvents(rows: readonly StoredEvent[], from?: Ticket): Recorded[] {
  const hasOlder = rows.some(({ version }) => version < EVENT_VERSION);
  let ticket = from;
  return rows.flatMap((row) => {
    const events = readEvent(row, ticket);
    if (hasOlder) ticket = replay(events, ticket);
    return events;
  });
}

function readEvent({ version, at, event }: StoredEvent, ticket: Ticket | undefined): Recorded[] {
  let events: OlderEvent[] = [Stored.parse(event)];
  for (let read = version; read < EVENT_VERSION; read++) {
    const upcast = UPCASTERS[read];
    if (!upcast) throw new Error(`There is no upcaster for events of version ${read}.`);
    events = events.flatMap((older) => upcast(older, ticket));
  }

  return events.map((current, index) => {
    const parsed = Event.safeParse(current);
    if (!parsed.success) {
      // Only the paths are named, since a value could be a customer's words.
      const fields = parsed.error.issues.map(({ path }) => path.join("."));
      throw new Error(`A stored ${current.type} event is malformed at ${fields.join(", ")}.`);
    }
    const redraws = Stored.shape.redraws.parse(current.redraws);
    return { ...parsed.data, at, ...(redraws && { redraws }), ...(index > 0 && { implied: true }) };
  });
}
