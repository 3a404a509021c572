import type { Inbox } from "../slack/inbox.ts";
import { loadTicket, loadTickets, openTicketIds, ticketInThread } from "../store/journal.ts";
import { loadUsage, usageToday } from "../store/ledger.ts";
import { pausedBy, setPaused } from "../store/pauses.ts";
import type { Services } from "./services.ts";

/** Enough for the Home tab, and few enough to fold within Slack's three seconds. */
const OPEN_TICKETS_READ = 300;

export function slackInbox({ db, lane, tickets, blackboard }: Services): Inbox {
  return {
    open: async ({ text, thread, author }) =>
      (await tickets.open({ text, author, name: null, slack: thread })) !== undefined,
    async update(thread, command) {
      const ticketId = await ticketInThread(db, thread);
      if (ticketId !== undefined) await tickets.submit(ticketId, command);
    },
    load: (ticketId) => loadTicket(db, ticketId),
    submit: tickets.submit,
    usage: async (ticketId) => (await loadUsage(db, [ticketId]))(ticketId),
    board: blackboard.read,
    async overview() {
      const ids = await openTicketIds(db, lane);
      const open = await loadTickets(db, ids.slice(-OPEN_TICKETS_READ));
      return { open, openCount: ids.length, today: await usageToday(db), pausedBy: await pausedBy(db) };
    },
    setPaused: (paused, by) => setPaused(db, paused, by),
  };
}
