import { SetupError } from "../../common/errors.ts";
import type { TicketQuery } from "../../store/ticket-search.ts";
import type { TicketPage } from "../../store/views.ts";
import { publishedEvents } from "../../ticket/views/index.ts";
import type { TypedSearch } from "../../work/memory/query.ts";
import { type Environment, readEnvironment } from "../environment.ts";
import type { Host } from "../host.ts";
import { TICKETS_HEADING, ticketReport, ticketRow } from "../print/text.ts";
import { timeline } from "../print/timeline.ts";
import { withRecords } from "../storage.ts";

interface ReadOptions {
  desk: string;
  json?: boolean;
}

function placeOfTickets({ DATABASE_URL, dataDir }: Environment): string {
  return DATABASE_URL ? "the database at DATABASE_URL" : dataDir;
}

/** Gives nothing when all tickets are wanted. Reading a search needs the settings and a calendar, which are slow to load. */
async function queryOf(search: TypedSearch, { deskDir }: Environment): Promise<TicketQuery | undefined> {
  const { words, customer, status, since, until } = search;
  if (words.length === 0 && (customer ?? status ?? since ?? until) === undefined) return undefined;
  const { loadSettings } = await import("../../desk/settings.ts");
  const { queryFor } = await import("../../work/memory/query.ts");
  return queryFor(search, (await loadSettings(deskDir)).timeZone);
}

export async function ticketsCommand({ desk, json, ...search }: ReadOptions & TypedSearch, host: Host): Promise<void> {
  const env = await readEnvironment(desk, host);
  const query = await queryOf(search, env);
  await withRecords(env, "tickets", async (records) => {
    const list = (olderThan: number | null): Promise<TicketPage> =>
      query ? records.search({ query, olderThan }) : records.list(olderThan);
    // A long history is indexed in parts, since a running bot must answer each request in good time.
    for (let isBehind = query !== undefined; isBehind; ) isBehind = await records.indexTickets();
    let page: TicketPage = await list(null);
    if (page.views.length === 0) return host.note(`No tickets ${query ? "match" : "yet"} in ${placeOfTickets(env)}.`);

    if (!json) host.print(TICKETS_HEADING);
    for (;;) {
      for (const view of page.views) json ? host.printJson(view) : host.print(ticketRow(view));
      if (page.next === null || host.outputClosed.aborted) return;
      page = await list(page.next);
    }
  });
}

export async function showCommand(id: string, { desk, json }: ReadOptions, host: Host): Promise<void> {
  const env = await readEnvironment(desk, host);
  await withRecords(env, "show", async ({ show }) => {
    const record = await show(id);
    if (!record)
      throw new SetupError(`There is no ticket "${id}" in ${placeOfTickets(env)}. \`backline tickets\` lists them.`);

    const { view, events } = record;
    if (json) host.printJson({ ...view, events: publishedEvents(events) });
    else host.print(`${ticketReport(view)}\n\n${timeline(view, events)}`);
  });
}
