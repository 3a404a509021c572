import type { Changes } from "../changes.ts";
import { reportsOf } from "../facts/index.ts";
import { storable } from "../privacy/index.ts";
import type { Feedback } from "./events.ts";

/** Feedback needs an answer to be about, and the same feedback twice counts once. */
export function giveFeedback(changes: Changes, { by, helped, reason: typed }: Feedback): void {
  const { ticket } = changes;
  const reason = typed && storable(typed);
  const repeated = ticket.feedback.some((was) => was.by.id === by.id && was.helped === helped && was.reason === reason);
  if (!repeated && reportsOf(ticket).length > 0) changes.add({ type: "FeedbackGiven", by, helped, reason });
}
