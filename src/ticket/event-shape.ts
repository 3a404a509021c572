import { z } from "zod";
import type { Ticket } from "./state.ts";

/** The schema of one type of event. */
export function event<Type extends string, Fields extends z.ZodRawShape>(type: Type, fields: Fields) {
  return z.object({ type: z.literal(type), ...fields });
}

/** For each of these events, the fields of the ticket that it changes. Leaving an event out does not compile. */
export type Folds<Events extends { type: string }> = {
  [Type in Events["type"]]: (ticket: Ticket, event: Events & { type: Type; at: string }) => Partial<Ticket>;
};
