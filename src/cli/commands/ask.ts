import { setMaxListeners } from "node:events";
import { pMapIterable } from "p-map";
import { SetupError } from "../../common/errors.ts";
import { createLog } from "../../common/log.ts";
import type { EngineName } from "../../ticket/report.ts";
import { ask } from "../../work/ask.ts";
import { assembleTeam, openDesk } from "../assemble.ts";
import { interruption, withCleanup } from "../cleanup.ts";
import type { Control, Owner } from "../control.ts";
import { chooseEngine, readEnvironment } from "../environment.ts";
import { openStorage } from "../storage.ts";
import { note, outputClosed, print, printJson, ticketReport } from "../terminal.ts";
import { readTicketFile, type TicketRow } from "../ticket-file.ts";

const TICKETS_AT_ONCE = 16;
const PROGRESS_EVERY_MS = 2_000;

export interface AskOptions {
  desk: string;
  file?: string;
  engine?: EngineName;
  json?: boolean;
}

export async function askCommand(words: string[], options: AskOptions): Promise<void> {
  const rows = await rowsToAsk(words.join(" ").trim(), options.file);
  const env = await readEnvironment(options.desk);
  const engine = chooseEngine(env, options.engine);
  const desk = await openDesk(env.deskDir, engine);
  const log = createLog(env.LOG_LEVEL ?? "warn");
  const signal = AbortSignal.any([interruption(), outputClosed]);
  setMaxListeners(0, signal);

  function canUse({ command, deskDir }: Owner): boolean {
    if (command !== "start" || deskDir === env.deskDir) return command === "start";
    throw new SetupError(`The bot for ${deskDir} is using ${env.dataDir}. Set BACKLINE_DATA_DIR to another folder.`);
  }

  await withCleanup(async (defer) => {
    const storage = await openStorage({ env, command: "ask", canUse, log, defer, signal });
    let run: Control["ask"];
    if ("remote" in storage) {
      run = storage.remote.ask;
    } else {
      const services = await assembleTeam({ env, desk, engine, db: storage.db, log, defer }, `ask-${engine}`);
      run = (question) => ask(question, services, signal);
    }

    let done = 0;
    const progress = setInterval(() => note(`${done} of ${rows.length} done`), PROGRESS_EVERY_MS);
    defer(() => clearInterval(progress));
    const asked: Promise<unknown>[] = [];
    // After Ctrl-C, each ticket still has its cancellation to write.
    defer(() => Promise.allSettled(asked));

    const askRow = (row: TicketRow): ReturnType<Control["ask"]> => {
      const view = run({ ...row, engine }, signal);
      asked.push(
        view.then(
          () => done++,
          () => {},
        ),
      );
      return view;
    };
    // Results come out in the file's order, and one slow ticket does not hold up the work on the rest.
    for await (const view of pMapIterable(rows, askRow, { concurrency: TICKETS_AT_ONCE, backpressure: Infinity })) {
      if (options.json) printJson(view);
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
