import { LRUCache } from "lru-cache";
import pMap from "p-map";
import type { Bounds } from "../bounds.ts";
import { noteWriter } from "./add-note.ts";
import { waitingOutRateLimits } from "./api.ts";
import { changeFeed } from "./changes.ts";
import { downloadFile } from "./download.ts";
import type { Download, Helpdesk, HelpdeskAttachment, HelpdeskTicket } from "./helpdesk.ts";
import { withMessages } from "./messages.ts";
import type { Vendor } from "./vendor.ts";

/** An id goes into a path, and Intercom gives the word "last" a meaning there. */
const TICKET_ID = /^\d{1,20}$/;
/** Slack puts a link between angle brackets, with its label after a bar. */
const LINK = /https?:\/\/[^\s<>|"'`()[\]]+/gi;
const MAX_LINK_LENGTH = 2_000;
const REMEMBERED_FILES = 5_000;
const TICKETS_AT_ONCE = 4;

/** All that is the same for every helpdesk. */
export function helpdeskClient(vendor: Vendor, bounds: Bounds, mayWrite: boolean): Helpdesk {
  const files = new LRUCache<string, HelpdeskAttachment & { isInfected: boolean }>({ max: REMEMBERED_FILES });
  const write = noteWriter(vendor);

  async function linkIn(text: string): ReturnType<Helpdesk["linkIn"]> {
    for (const [link] of text.matchAll(LINK)) {
      const found = link.length <= MAX_LINK_LENGTH && URL.canParse(link) && (await vendor.ticketAt(new URL(link)));
      if (found) return found;
    }
    return undefined;
  }

  async function read(id: string, signal?: AbortSignal): Promise<HelpdeskTicket | undefined> {
    const found = TICKET_ID.test(id) ? await vendor.read(id, signal) : undefined;
    if (!found) return undefined;
    const ticket = await withMessages(found, vendor);
    const infected = new Set(found.comments.flatMap((comment) => comment.infected ?? []));
    for (const file of ticket.messages.flatMap(({ attachments }) => attachments))
      files.set(file.url, { ...file, isInfected: infected.has(file.url) });
    return ticket;
  }

  /** Intercom signs a file's link anew at each reading, so only the part before the query stays the same. */
  async function currentLink(url: string, ticketId: string, signal: AbortSignal): Promise<string> {
    const links = (await read(ticketId, signal))?.messages.flatMap(({ attachments }) =>
      attachments.map(({ url }) => url),
    );
    return links?.includes(url) ? url : (links?.find((link) => link.split("?")[0] === url.split("?")[0]) ?? url);
  }

  async function download(url: string, maxBytes: number, signal: AbortSignal, ticketId?: string): Promise<Download> {
    const file = files.get(files.has(url) || ticketId === undefined ? url : await currentLink(url, ticketId, signal));
    if (!file) return { reason: `it is not an attachment of the ${vendor.name} ticket` };
    if (file.isInfected) return { reason: `${vendor.name} found malware in it` };
    return downloadFile(vendor, file, maxBytes, signal);
  }

  async function solved(most: number, signal?: AbortSignal): Promise<HelpdeskTicket[]> {
    const tickets = await pMap(
      await vendor.solvedIds(most, signal),
      (id) => waitingOutRateLimits(bounds, () => read(id, signal), signal),
      { concurrency: TICKETS_AT_ONCE },
    );
    // The search lags, so one may have been opened again since.
    return tickets.flatMap((ticket) => (ticket && !ticket.isOpen ? [ticket] : []));
  }

  const { system, check, checkArticles, actsAs, articles } = vendor;
  const changedSince = changeFeed(vendor);
  const reader = { system, check, checkArticles, actsAs, articles, linkIn, read, download, solved, changedSince };
  if (!mayWrite) return reader;
  return {
    ...reader,
    addNote: async (id, note) =>
      TICKET_ID.test(id) ? write(id, note) : { skipped: `${vendor.name} has no such ticket` },
  };
}
