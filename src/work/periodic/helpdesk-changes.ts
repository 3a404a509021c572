import { daysBefore } from "../../common/dates.ts";
import { RetryLater } from "../../common/errors.ts";
import type { Helpdesk } from "../../connectors/helpdesk/helpdesk.ts";
import { changeHelpdeskState, readHelpdeskState, ticketsFollowing } from "../../store/helpdesk.ts";
import { readConversation } from "../helpdesk/reading.ts";
import type { Services } from "../services.ts";

/** After a longer stop, older changes are picked up when a ticket next changes. */
const FURTHEST_BACK_DAYS = 7;

/** A periodic task. It reads each followed ticket that has changed in the helpdesk, on one worker at a time. */
export async function followHelpdesk(helpdesk: Helpdesk, services: Services): Promise<void> {
  const { db, tickets, pacing, timings } = services;
  if (!(await pacing.isFirst("helpdesk-changes", Math.ceil(timings.helpdeskEveryMs * 0.9)))) return;

  const began = new Date();
  const { readUntil } = await readHelpdeskState(db);
  const earliest = daysBefore(began, FURTHEST_BACK_DAYS);
  // A mark that is dated ahead came from a wrong clock.
  const since = readUntil === null ? began : readUntil > earliest && readUntil <= began ? readUntil : earliest;
  for (const ticketId of await ticketsFollowing(db, helpdesk.system, await helpdesk.changedSince(since))) {
    const ticket = await tickets.load(ticketId);
    // One that cannot be read now is marked as stale, and its own job tries again.
    if (ticket?.conversation)
      await readConversation({ ticketId, ticket }, services).catch(
        (error) => error instanceof RetryLater || Promise.reject(error),
      );
  }
  await changeHelpdeskState(db, { readUntil: began });
}
