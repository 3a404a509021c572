import { z } from "zod";
import { FirstPass } from "../budget/index.ts";
import { event, type Folds } from "../event-shape.ts";

const TicketErased = event("TicketErased", {
  /** Above any edition that a message has shown, or is about to. */
  edition: z.int(),
  firstPass: FirstPass.nullable(),
});

// A reply was deleted. The transaction that stores this takes its words out of the events before it.
const ReplyErased = event("ReplyErased", {
  ts: z.string(),
  /** The runs that could have read it. */
  runIds: z.array(z.string()),
  /** The position at which it became part of the ticket, if it did. */
  since: z.int().nullable(),
  /** The work is planned again from the start, since what triage last read is gone. */
  replans: z.boolean(),
});
export type ReplyErased = z.infer<typeof ReplyErased>;

export const PrivacyEvent = z.discriminatedUnion("type", [TicketErased, ReplyErased]);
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
  ReplyErased: ({ responses, position }, { ts, since, replans }) => ({
    boardPosition: position,
    responses: responses.map((one) =>
      one.replyTs === ts || one.edition > (since ?? position) ? { ...one, edition: position } : one,
    ),
    ...(replans && { triaged: null }),
  }),
};
