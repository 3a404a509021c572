import { pMapIterable } from "p-map";
import { SetupError } from "../../common/errors.ts";
import type { Mode } from "../../ticket/plans/index.ts";
import { type AskingOptions, TICKETS_AT_ONCE, withAsking } from "../asking.ts";
import { checkPlan, readPlanFile } from "../files/plan-file.ts";
import { readTicketFile, type TicketRow } from "../files/ticket-file.ts";
import type { Host } from "../host.ts";
import { ticketReport } from "../print/text.ts";

export async function askCommand(
  words: string[],
  options: AskingOptions & { file?: string; mode?: Mode; plan?: string; json?: boolean },
  host: Host,
): Promise<void> {
  const file = options.file && host.locate(options.file);
  const planFile = options.plan && host.locate(options.plan);
  if (planFile && options.mode && options.mode !== "team")
    throw new SetupError("A plan is for the team, so leave out --mode.");
  const plan = planFile ? await readPlanFile(planFile) : undefined;
  const mode = plan ? "team" : options.mode;
  const planned = file === undefined && plan && (plan.goal ?? plan.tasks.map(({ prompt }) => prompt).join("\n"));
  const rows = await rowsToAsk(words.join(" ").trim() || planned || "", file);

  await withAsking(options, host, rows.length, async ({ ask, desk }) => {
    if (plan && planFile) checkPlan(plan, planFile, desk);
    // Results come out in the file's order, and one slow ticket does not hold up the work on the rest.
    const pace = { concurrency: TICKETS_AT_ONCE, backpressure: Infinity };
    for await (const view of pMapIterable(
      rows,
      (row) => ask({ ...row, ...(mode && { mode }), ...(plan && { plan }) }),
      pace,
    )) {
      if (options.json) host.printJson(view);
      else host.print(`${ticketReport(view)}\n`);
    }
  });
}

async function rowsToAsk(text: string, file: string | undefined): Promise<TicketRow[]> {
  if (file !== undefined && text) throw new SetupError("Give a ticket's text or --file, not both.");
  if (file !== undefined) return readTicketFile(file);
  if (text) return [{ name: null, text }];
  throw new SetupError('Give a ticket, as in: backline ask "Where are my invoices?", or a file of them with --file.');
}
