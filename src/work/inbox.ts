import { rulesOfDesk } from "../agents/team.ts";
import { digestOf } from "../compare/digest.ts";
import { type Schedule, weekFor } from "../compare/weeks.ts";
import type { Inbox } from "../slack/inbox.ts";
import { accountHistory } from "../store/accounts.ts";
import { loadTicket, loadTickets } from "../store/journal.ts";
import { pausedBy, setPaused } from "../store/pauses.ts";
import { loadUsage, usageToday } from "../store/spend.ts";
import { noteDeletion, openTicketIds, ticketInThread } from "../store/ticket-index.ts";
import type { Destination } from "../ticket/delivery/index.ts";
import { accountOnOffer, readAccount } from "../tools/billing/account.ts";
import { given } from "../tools/tool.ts";
import { intakeRate } from "./intake-rate.ts";
import type { Services } from "./services.ts";
import { buildWeeklyReport } from "./weekly-report.ts";

/** Enough for the Home tab, and few enough to fold within Slack's three seconds. */
const OPEN_TICKETS_READ = 300;

interface InboxSettings {
  schedule: Schedule;
  escalationsChannel: string | null | undefined;
}

export function slackInbox(
  { db, lane, terms, tickets, blackboard, team }: Services,
  { schedule, escalationsChannel }: InboxSettings,
): Inbox {
  const admits = intakeRate(terms.limits.ticketsPerMinute);
  return {
    async open({ thread, text, files, replyTs, repliesFrom, author }) {
      // What is caught up late was not posted in this minute.
      const isFresh = Date.now() - Number(thread.ts) * 1_000 < 60_000;
      const overRate = isFresh && !admits(thread, performance.now()) ? (true as const) : undefined;
      const source = { kind: "slack", ...thread, replyTs, repliesFrom } as const;
      const destinations: Destination[] = [{ kind: "thread", ...thread }];
      if (escalationsChannel) destinations.push({ kind: "escalations", channel: escalationsChannel });
      const arrival = { text, files, author, name: null, source, destinations, mayAct: true, overRate };
      return (await tickets.open(arrival)) !== undefined;
    },
    async update(thread, command) {
      if (command.type === "CancelTicket") await noteDeletion(db, thread);
      const ticketId = await ticketInThread(db, thread);
      if (ticketId !== undefined) await tickets.submit(ticketId, command);
      return ticketId !== undefined;
    },
    async treatAsTicket(thread, by) {
      const ticketId = await ticketInThread(db, thread);
      if (ticketId === undefined) return false;

      const command = { type: "TreatAsTicket", by } as const;
      const events = (await tickets.submit(ticketId, command))?.events ?? [];
      // Its shadow, if it has one, may have been taken for no request too. A crash here loses only a comparison.
      if (events.length > 0) await tickets.submit(-ticketId, command);
      return events.some(({ type }) => type === "TicketRevived");
    },
    load: (ticketId) => loadTicket(db, ticketId),
    submit: tickets.submit,
    usage: (ticketId) => loadUsage(db, ticketId),
    board: blackboard.read,
    history: (customerId, ticketId) => accountHistory(db, customerId, ticketId),
    async account(customerId) {
      const current = await team();
      return accountOnOffer(await readAccount(given(current.connectors.billing), customerId, rulesOfDesk(current)));
    },
    async overview() {
      const ids = await openTicketIds(db, lane);
      const open = await loadTickets(db, ids.slice(-OPEN_TICKETS_READ));
      return { open, openCount: ids.length, today: await usageToday(db), pausedBy: await pausedBy(db) };
    },
    report: async (period) => digestOf(await buildWeeklyReport(db, weekFor(period, schedule, new Date()))),
    setPaused: (paused, by) => setPaused(db, paused, by),
  };
}
