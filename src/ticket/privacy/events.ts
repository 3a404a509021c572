import { z } from "zod";
import { FirstPass } from "../budget/index.ts";
import { event, type Folds } from "../event-shape.ts";

export const PrivacyEvent = event("TicketErased", {
  /** Above any edition that a message has shown, or is about to. */
  edition: z.int(),
  firstPass: FirstPass.nullable(),
});
export type PrivacyEvent = z.infer<typeof PrivacyEvent>;

export interface PrivacyState {
  erased: { at: string } | null;
}

export const NOT_ERASED: PrivacyState = { erased: null };

export const privacyFolds: Folds<PrivacyEvent> = {
  TicketErased: (ticket, { at, edition }) => ({
    erased: { at },
    editions: Object.fromEntries(["card", ...ticket.escalations.map(({ id }) => id)].map((key) => [key, edition])),
    boardPosition: ticket.position,
    runs: ticket.runs.map((run) => ({ ...run, status: "withdrawn" })),
  }),
};
