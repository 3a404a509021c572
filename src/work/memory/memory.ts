import { daysBefore, isRecent } from "../../common/dates.ts";
import { overlap } from "../../compare/topics.ts";
import type { ChannelFilter } from "../../slack/inbox.ts";
import type { Db } from "../../store/database.ts";
import { CANDIDATES, earlierTicketsOf, latestResolved, resolvedAmong } from "../../store/related-tickets.ts";
import { customerOf } from "../../ticket/intake/index.ts";
import { statusOf, type Ticket } from "../../ticket/state.ts";
import type { RelatedTicket, RelatedTickets } from "../../ticket/views/index.ts";
import { refreshSearchRows, subjectTerms } from "./search-rows.ts";

/** Only the latest are compared, in memory, so that a card costs the same however long the desk has run. */
const RESOLVED_KEPT = 1_000;
const ALIKE = 0.45;
const SHOWN = 3;
/** Another worker may have refreshed the rows. */
const REREAD_AFTER_MS = 10_000;
const CATCH_UP_EVERY_MS = 300_000;
/** At a time, so that a long history leaves the database to live tickets. */
const BATCH = 200;
const LATELY_DAYS = 14;

export interface Memory {
  /** What a finished ticket may mention, in the channels that `visible` allows. */
  relatedTo(ticketId: number, ticket: Ticket, visible: ChannelFilter): Promise<RelatedTickets>;
  /** A periodic task. It keeps up with resolutions each time, and with all other changes now and then. */
  refresh(): Promise<void>;
}

export function createMemory(db: Db): Memory {
  let resolved: { id: number; terms: Set<string> }[] = [];
  let [readAt, caughtUpAt] = [-Infinity, -Infinity];

  async function reread(): Promise<void> {
    readAt = Date.now();
    resolved = (await latestResolved(db, RESOLVED_KEPT)).map(({ id, terms }) => ({ id, terms: new Set(terms) }));
  }

  async function similarTo(ticketId: number, ticket: Ticket): Promise<RelatedTicket[]> {
    if (!isRecent(readAt, REREAD_AFTER_MS)) await reread();
    if (resolved.length === 0) return [];
    const own = new Set(subjectTerms(ticket));
    const ids = resolved
      .map(({ id, terms }) => ({ id, score: id === ticketId ? 0 : overlap(own, terms) }))
      .filter(({ score }) => score >= ALIKE)
      .sort((a, b) => b.score - a.score)
      .slice(0, CANDIDATES)
      .map(({ id }) => id);
    return ids.length > 0 ? resolvedAmong(db, ids) : [];
  }

  return {
    async relatedTo(ticketId, ticket, visible) {
      if (ticket.erased || ["working", "cancelled"].includes(statusOf(ticket))) return { recent: [], similar: [] };
      const customerId = customerOf(ticket)?.id;
      const [recent, similar] = await Promise.all([
        customerId ? earlierTicketsOf(db, customerId, ticketId) : [],
        similarTo(ticketId, ticket),
      ]);
      const channels = await visible([...recent, ...similar].map(({ thread }) => thread.channel));
      const shown = (some: RelatedTicket[]): RelatedTicket[] =>
        some.filter(({ thread }) => channels.has(thread.channel)).slice(0, SHOWN);
      return { recent: shown(recent), similar: shown(similar) };
    },

    async refresh() {
      let count = await refreshSearchRows(db, { resolvedSince: daysBefore(new Date(), LATELY_DAYS), atMost: BATCH });
      if (!isRecent(caughtUpAt, CATCH_UP_EVERY_MS)) {
        count += await refreshSearchRows(db, { atMost: BATCH });
        if (count < BATCH) caughtUpAt = Date.now();
      }
      if (count > 0) await reread();
    },
  };
}
