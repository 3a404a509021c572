import { pMapIterable } from "p-map";
import { SetupError } from "../../common/errors.ts";
import type { Mode } from "../../ticket/plan.ts";
import { type AskingOptions, TICKETS_AT_ONCE, withAsking } from "../asking.ts";
import { print, printJson, ticketReport } from "../terminal.ts";
import { readTicketFile, type TicketRow } from "../ticket-file.ts";

export async function askCommand(
  words: string[],
  options: AskingOptions & { file?: string; mode?: Mode; json?: boolean },
): Promise<void> {
  const { file, mode, json } = options;
  const rows = await rowsToAsk(words.join(" ").trim(), file);

  await withAsking(options, rows.length, async ({ ask }) => {
    // Results come out in the file's order, and one slow ticket does not hold up the work on the rest.
    const pace = { concurrency: TICKETS_AT_ONCE, backpressure: Infinity };
    for await (const view of pMapIterable(rows, (row) => ask({ ...row, ...(mode && { mode }) }), pace)) {
      if (json) printJson(view);
      else print(`${ticketReport(view)}\n`);
    }
  });
}

async function rowsToAsk(text: string, file: string | undefined): Promise<TicketRow[]> {
  if (file !== undefined && text) throw new SetupError("Give a ticket's text or --file, not both.");
  if (file !== undefined) return readTicketFile(file);
  if (text) return [{ name: null, text }];
  throw new SetupError('Give a ticket, as in: backline ask "Where are my invoices?", or a file of them with --file.');
}
