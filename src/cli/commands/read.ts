import { SetupError } from "../../common/errors.ts";
import { createLog } from "../../common/log.ts";
import type { TicketPage } from "../../store/views.ts";
import { withCleanup } from "../cleanup.ts";
import { type Environment, readEnvironment } from "../environment.ts";
import { hasStoredTickets, openStorage, type Reader, readerOf } from "../storage.ts";
import {
  eventRow,
  note,
  outputClosed,
  print,
  printJson,
  TICKETS_HEADING,
  ticketReport,
  ticketRow,
} from "../terminal.ts";

interface ReadOptions {
  desk: string;
  json?: boolean;
}

const NOTHING_STORED: Reader = { list: async () => ({ views: [], next: null }), show: async () => null };

function placeOfTickets({ DATABASE_URL, dataDir }: Environment): string {
  return DATABASE_URL ? "the database at DATABASE_URL" : dataDir;
}

async function reading(env: Environment, command: string, read: (reader: Reader) => Promise<void>): Promise<void> {
  if (!hasStoredTickets(env)) return read(NOTHING_STORED);

  await withCleanup(async (defer) => {
    // Another reader is about to exit, so it is surer to wait for the folder than to ask it.
    const canUse = (owner: { command: string }): boolean => owner.command === "start" || owner.command === "ask";
    const storage = await openStorage({ env, command, canUse, log: createLog(env.LOG_LEVEL ?? "warn"), defer });
    await read("remote" in storage ? storage.remote : readerOf(storage.db));
  });
}

export async function ticketsCommand({ desk, json }: ReadOptions): Promise<void> {
  const env = await readEnvironment(desk);
  await reading(env, "tickets", async ({ list }) => {
    let page: TicketPage = await list(null);
    if (page.views.length === 0) return note(`No tickets yet in ${placeOfTickets(env)}.`);

    if (!json) print(TICKETS_HEADING);
    for (;;) {
      for (const view of page.views) json ? printJson(view) : print(ticketRow(view));
      if (page.next === null || outputClosed.aborted) return;
      page = await list(page.next);
    }
  });
}

export async function showCommand(id: string, { desk, json }: ReadOptions): Promise<void> {
  const env = await readEnvironment(desk);
  await reading(env, "show", async ({ show }) => {
    const record = await show(id);
    if (!record)
      throw new SetupError(`There is no ticket "${id}" in ${placeOfTickets(env)}. \`backline tickets\` lists them.`);

    const { view, events } = record;
    if (json) printJson({ ...view, events });
    else print(`${ticketReport(view)}\n\nEvents (UTC):\n${events.map(eventRow).join("\n")}`);
  });
}
