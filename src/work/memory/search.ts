import type { TimeZone } from "../../common/dates.ts";
import { SetupError } from "../../common/errors.ts";
import type { ChannelFilter, SearchResult } from "../../slack/inbox.ts";
import type { Db } from "../../store/database.ts";
import { loadTickets } from "../../store/journal.ts";
import { ticketChannels, ticketsMatching } from "../../store/ticket-search.ts";
import { queryFor, searchIn } from "./query.ts";
import { refreshSearchRows } from "./search-rows.ts";

const SHOWN = 10;

/** The newest matches for `/backline search`, among the channels that the asker may see. */
export async function searchTickets(
  db: Db,
  text: string,
  visible: ChannelFilter,
  zone: TimeZone,
): Promise<SearchResult> {
  try {
    const query = queryFor(searchIn(text), zone);
    const channels = [...(await visible(await ticketChannels(db)))];
    await refreshSearchRows(db);
    const ids = await ticketsMatching(db, { ...query, channels }, { olderThan: null, most: SHOWN + 1 });
    const found = ids.length > 0 ? await loadTickets(db, ids.slice(0, SHOWN)) : [];
    return { found: found.sort((a, b) => b.id - a.id), hasMore: ids.length > SHOWN };
  } catch (error) {
    if (error instanceof SetupError) return { fault: error.message };
    throw error;
  }
}
