import { setMaxListeners } from "node:events";
import { SetupError } from "../common/errors.ts";
import type { Desk } from "../desk/desk.ts";
import type { Article } from "../knowledge/article.ts";
import { listSyncedArticles } from "../store/synced-articles.ts";
import type { EngineName } from "../ticket/facts/index.ts";
import type { TicketView } from "../ticket/views/index.ts";
import { ask, type Question, whenIndexed } from "../work/ask.ts";
import { assembleTeam, openDesk, type Parts } from "./assemble.ts";
import { withCleanup } from "./cleanup.ts";
import type { Control, Owner } from "./control.ts";
import { chooseEngine, logFor, readEnvironment, readingAccess } from "./environment.ts";
import type { Host } from "./host.ts";
import { searchAccess } from "./search-access.ts";
import { openStorage, openThrowaway } from "./storage.ts";

export const TICKETS_AT_ONCE = 16;
const PROGRESS_EVERY_MS = 2_000;

export interface AskingOptions {
  desk: string;
  engine?: EngineName;
  rehearsal?: Rehearsal | undefined;
}

/** A run that can be repeated exactly: on an empty database of its own, with a clock that stands still. */
export interface Rehearsal {
  now: Date;
  needsKey: boolean;
  replaceClaude: NonNullable<Parts["replaceClaude"]>;
}

export interface Asking {
  desk: Desk;
  engine: EngineName;
  /** The help centre's articles, which the specialists read beside the desk's own. */
  synced: Article[];
  ask(question: Omit<Question, "engine">): Promise<TicketView>;
}

/** Runs tickets without Slack, on queues of its own or through the running bot, and shows progress towards `total`. */
export async function withAsking<Result>(
  options: AskingOptions,
  host: Host,
  total: number,
  work: (asking: Asking) => Promise<Result>,
): Promise<Result> {
  const env = await readEnvironment(options.desk, host);
  const { rehearsal } = options;
  const engine = rehearsal?.needsKey === false ? "claude" : chooseEngine(env, rehearsal ? "claude" : options.engine);
  const log = logFor(env, "warn");
  const signal = AbortSignal.any([host.interruption(), host.outputClosed]);
  setMaxListeners(0, signal);

  function canUse({ command, deskDir }: Owner): boolean {
    if (command !== "start" || deskDir === env.deskDir) return command === "start";
    throw new SetupError(`The bot for ${deskDir} is using ${env.dataDir}. Set BACKLINE_DATA_DIR to another folder.`);
  }

  return withCleanup(async (defer) => {
    const access = { ...readingAccess(env), now: rehearsal && (() => rehearsal.now) };
    const desk = await openDesk(env.deskDir, engine, access, searchAccess(env, defer));
    for (const warning of desk.warnings) host.warn(warning);
    const storage = rehearsal
      ? { db: await openThrowaway(host, log, defer) }
      : await openStorage({ env, command: "ask", canUse, log, defer, signal });
    let synced: Article[] = [];
    if (desk.team.connectors.helpdesk) {
      synced = await ("remote" in storage ? storage.remote.syncedArticles() : listSyncedArticles<Article>(storage.db));
      if (synced.length + desk.team.library.articles.length === 0)
        host.warn("The desk has no articles yet. Run `backline kb sync` to copy the help centre.");
    }
    let run: Control["ask"];
    if ("remote" in storage) {
      desk.team.meaning?.close();
      run = storage.remote.ask;
    } else {
      const parts = { env, desk, engine, db: storage.db, log, defer, replaceClaude: rehearsal?.replaceClaude };
      const services = await assembleTeam(parts, `ask-${engine}`);
      await whenIndexed(services, signal);
      run = (question) => ask(question, services, signal);
    }

    let done = 0;
    const progress = setInterval(() => host.note(`${done} of ${total} done`), PROGRESS_EVERY_MS);
    defer(() => clearInterval(progress));
    const asked: Promise<unknown>[] = [];
    // After Ctrl-C, each ticket still has its cancellation to write.
    defer(() => Promise.all(asked));

    return work({
      desk,
      engine,
      synced,
      ask(question) {
        const view = run({ ...question, engine }, signal);
        asked.push(
          view.then(
            () => done++,
            () => {},
          ),
        );
        return view;
      },
    });
  });
}
