import { rulesOfDesk } from "../agents/team.ts";
import { isSameData } from "../common/same-data.ts";
import { digestFor } from "../compare/digest/digest.ts";
import { type Schedule, weekFor } from "../compare/weeks.ts";
import type { Helpdesk } from "../connectors/helpdesk/helpdesk.ts";
import type { Inbox } from "../slack/inbox.ts";
import { accountHistory } from "../store/accounts.ts";
import { changeHelpdeskState, ticketsFollowing } from "../store/helpdesk.ts";
import { changingIncidents, forgetInIncidents, loadIncident, openIncidents } from "../store/incidents.ts";
import { loadTicket, loadTickets } from "../store/journal.ts";
import { pausedBy, setPaused } from "../store/pauses.ts";
import { loadUsage, usageToday } from "../store/spend.ts";
import { noteDeletion, openTickets, ticketInThread, ticketsWithMessage, wasDeleted } from "../store/ticket-index.ts";
import type { Command } from "../ticket/commands.ts";
import type { Destination } from "../ticket/delivery/index.ts";
import { otherThreadsOf } from "../ticket/delivery/index.ts";
import type { SlackThread } from "../ticket/intake/index.ts";
import { agentsWords, DELETED } from "../ticket/intake/index.ts";
import type { Ticket } from "../ticket/state.ts";
import { accountOnOffer, readAccount } from "../tools/billing/account.ts";
import { given } from "../tools/tool.ts";
import { helpdeskLinkIn } from "./helpdesk/links.ts";
import { submitIncident } from "./incidents.ts";
import { intakeRate } from "./intake-rate.ts";
import { searchTickets } from "./memory/search.ts";
import { openTicketsReader } from "./open-tickets.ts";
import type { Services } from "./services.ts";
import { buildWeeklyReport } from "./weekly-report.ts";

interface InboxSettings {
  schedule: Schedule;
  helpdesk: Helpdesk | undefined;
  escalationsChannel: string | null | undefined;
}

export function slackInbox(services: Services, { schedule, escalationsChannel, helpdesk }: InboxSettings): Inbox {
  const { db, lane, terms, tickets, blackboard, team, memory, tellOperator } = services;
  const admits = intakeRate(terms.limits.ticketsPerMinute);
  function destinationsFor(thread: SlackThread, isShared: boolean | undefined): Destination[] {
    if (isShared) return escalationsChannel ? [{ kind: "channel", channel: escalationsChannel }] : [];
    return [
      { kind: "thread", ...thread },
      ...(escalationsChannel ? [{ kind: "escalations", channel: escalationsChannel } as const] : []),
    ];
  }

  async function update(thread: SlackThread, command: Command): Promise<Ticket | undefined> {
    if (command.type === "CancelTicket") await noteDeletion(db, thread);
    const ticketId = await ticketInThread(db, thread);
    if (ticketId !== undefined) {
      const { ticket, events = [] } = (await tickets.submit(ticketId, command)) ?? {};
      if (ticket && events.some(({ type }) => type === "TicketCancelled"))
        await changingIncidents(db, (tx) => forgetInIncidents(tx, ticketId, ticket));
      return ticket;
    }
    if (command.type !== "AddFollowUp" && command.type !== "ChangeFollowUp") return undefined;

    const candidates = await loadTickets(db, await ticketsWithMessage(db, thread.ts));
    const owner = candidates.find(({ ticket }) => otherThreadsOf(ticket).some((own) => isSameData(own, thread)));
    return owner && (await tickets.submit(owner.id, { ...command, under: thread }))?.ticket;
  }

  return {
    async open({ thread, text, links = [], files, replyTs, repliesFrom, isShared, author }) {
      const destinations = destinationsFor(thread, isShared);
      if (destinations.length === 0) {
        await tellOperator(
          "Backline was mentioned in a shared channel. Set slack.escalations to have such tickets opened there.",
        );
        return false;
      }
      // What is caught up late was not posted in this minute.
      const isFresh = Date.now() - Number(thread.ts) * 1_000 < 60_000;
      const overRate = isFresh && !admits(thread, performance.now()) ? (true as const) : undefined;
      const source = { kind: "slack", ...thread, replyTs, repliesFrom, isShared } as const;
      const linked = await helpdeskLinkIn([...links, text].join("\n"), helpdesk);
      if (linked.helpdesk && helpdesk?.addNote) destinations.push({ kind: "helpdesk" });
      const arrival = { text, files, author, name: null, source, destinations, mayAct: true, overRate, ...linked };
      const opened = await tickets.open(arrival);
      // A deletion that came while the post was being stored found no ticket to cancel.
      if (await wasDeleted(db, thread)) await update(thread, { type: "CancelTicket", reason: DELETED });
      if (opened) return true;

      const [first] =
        linked.helpdesk && !isShared ? await ticketsFollowing(db, linked.helpdesk.system, [linked.helpdesk.id]) : [];
      if (first === undefined) return false;

      const repeated = await tickets.submit(first, { type: "RepeatCard", thread });
      // What a person writes beside the link is a reply to the first ticket.
      const isLater = repeated?.ticket.laterCards.some((card) => isSameData(card, thread));
      for (const words of isLater ? agentsWords({ postText: text, author }) : [])
        await tickets.submit(first, {
          type: "AddFollowUp",
          ts: replyTs ?? thread.ts,
          user: author,
          text: words,
          under: thread,
        });
      return Boolean(repeated?.events.length);
    },

    update,

    async treatAsTicket(thread, by) {
      const ticketId = await ticketInThread(db, thread);
      if (ticketId === undefined) return false;

      const events = (await tickets.treatAsTicket(ticketId, by))?.events ?? [];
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
    openTickets: openTicketsReader(db, lane),
    async overview() {
      const open = await openTickets(db, lane);
      const waiting = open.filter(({ status }) => status === "escalated").length;
      const stamp = open.reduce((sum, { id, position }) => sum + id + position, 0);
      return { open: open.length, waiting, stamp, today: await usageToday(db), pausedBy: await pausedBy(db) };
    },
    report: async (period, visible) =>
      digestFor(await buildWeeklyReport(db, weekFor(period, schedule, new Date()), await team()), visible),
    search: async (text, visible) => searchTickets(db, text, visible, (await team()).timeZone),
    related: memory.relatedTo,
    incidents: {
      open: () => openIncidents(db),
      load: (id) => loadIncident(db, id),
      submit: (id, ...commands) => submitIncident(services, id, ...commands),
      channel: services.incidents.channel,
    },
    resumeNotes: () => changeHelpdeskState(db, { notesStopped: false }),
    setPaused: (paused, by) => setPaused(db, paused, by),
  };
}
