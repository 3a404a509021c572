import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { errorCode, SetupError } from "../common/errors.ts";
import type { Log } from "../common/log.ts";
import { openFolderLock } from "../local/folder-lock.ts";
import { listArticles, removeArticle } from "../store/articles.ts";
import { auditPage } from "../store/audit.ts";
import { type Db, installationId, openPostgres } from "../store/database.ts";
import { eraseTicket, ticketsNamed, ticketsOfCustomer } from "../store/erasure.ts";
import { listSyncedArticles, replaceSyncedArticles } from "../store/synced-articles.ts";
import { findTicket, listTickets } from "../store/views.ts";
import { busiestChannel } from "../store/weekly-reports.ts";
import { type Defer, withCleanup } from "./cleanup.ts";
import { type Control, controlClient, controlServer, type Owner, type Records } from "./control.ts";
import { type Environment, logFor } from "./environment.ts";
import type { Host } from "./host.ts";

export type Storage =
  /** `offered` is what this process answers for other commands. */
  { db: Db; offered: Partial<Control> } | { remote: Control };

export interface StorageOptions {
  env: Environment;
  command: string;
  /** Whether the process that already has the embedded database can do this command's work. If not, it waits. */
  canUse(owner: Owner): boolean;
  log: Log;
  defer: Defer;
  signal?: AbortSignal;
}

const INDEXED_AT_ONCE = 1_000;

const NOTHING_STORED: Records = {
  list: async () => ({ views: [], next: null }),
  search: async () => ({ views: [], next: null }),
  indexTickets: async () => false,
  show: async () => null,
  audit: async () => ({ rows: [], actions: [], next: null }),
  report: async (week) => (await import("../compare/weekly.ts")).weeklyReport(week, [], new Date()),
  busiestChannel: async () => null,
  articles: async () => [],
  removeArticle: async () => false,
  syncedArticles: async () => [],
  replaceSyncedArticles: () => Promise.reject(new Error("There is no database to keep articles in.")),
  installation: async () => "",
  ticketsNamed: async () => [],
  ticketsOfCustomer: async () => [],
  erase: async () => ({ tombstones: [], articles: [] }),
};

function recordsIn(db: Db): Records {
  return {
    list: (olderThan) => listTickets(db, olderThan),
    search: ({ query, olderThan }) => listTickets(db, olderThan, query),
    async indexTickets() {
      const { refreshSearchRows } = await import("../work/memory/search-rows.ts");
      return (await refreshSearchRows(db, { atMost: INDEXED_AT_ONCE })) >= INDEXED_AT_ONCE;
    },
    show: (id) => findTicket(db, id),
    audit: (after) => auditPage(db, after),
    // The report needs a calendar library, which is slow to load.
    report: async (week) => (await import("../work/weekly-report.ts")).buildWeeklyReport(db, week),
    busiestChannel: () => busiestChannel(db),
    articles: () => listArticles(db),
    removeArticle: (id) => removeArticle(db, id),
    syncedArticles: () => listSyncedArticles(db),
    replaceSyncedArticles: (copy) => replaceSyncedArticles(db, copy),
    installation: () => installationId(db),
    ticketsNamed: (id) => ticketsNamed(db, id),
    ticketsOfCustomer: (names) => ticketsOfCustomer(db, names),
    erase: (ticketId) => eraseTicket(db, ticketId),
  };
}

/** For short commands, which work beside a running bot and never create a database. */
export async function withRecords<Result>(
  env: Environment,
  command: string,
  use: (records: Records) => Promise<Result>,
): Promise<Result> {
  if (!env.DATABASE_URL && !existsSync(databaseDir(env.dataDir))) return use(NOTHING_STORED);
  return withDatabase(env, command, use);
}

/** The same, for a command that has something to store: it creates the database if need be. */
export function withDatabase<Result>(
  env: Environment,
  command: string,
  use: (records: Records) => Promise<Result>,
): Promise<Result> {
  return withCleanup(async (defer) => {
    // Another short command is about to exit, so it is surer to wait for the folder than to ask it.
    const canUse = (owner: Owner): boolean => owner.command === "start" || owner.command === "ask";
    const storage = await openStorage({ env, command, canUse, log: logFor(env, "warn"), defer });
    return use("remote" in storage ? storage.remote : recordsIn(storage.db));
  });
}

export function databaseDir(dataDir: string): string {
  return join(dataDir, "db");
}

/** A database in memory, which ends with the command. */
export async function openThrowaway(host: Host, log: Log, defer: Defer): Promise<Db> {
  const { db, close } = await host.openEmbedded("memory://", log);
  defer(close);
  return db;
}

export async function openStorage(options: StorageOptions): Promise<Storage> {
  const { env, command, log, defer } = options;
  if (env.DATABASE_URL) {
    const { db, close } = await openPostgres(env.DATABASE_URL, log);
    defer(close);
    return { db, offered: {} };
  }

  const offered: Partial<Control> = {};
  const remote = await takeFolder(offered, options).catch((cause) => {
    if (options.signal?.aborted || !errorCode(cause)) throw cause;
    const advice = "Set BACKLINE_DATA_DIR to a writable folder on a local disk.";
    throw new SetupError(`Cannot keep data in ${env.dataDir} (${errorCode(cause)}). ${advice}`, { cause });
  });
  if (remote) return { remote };

  const dir = databaseDir(env.dataDir);
  if (!existsSync(dir)) env.host.note(`Creating a database in ${env.dataDir}. This takes a few seconds, once.`);
  const { db, close } = await env.host.openEmbedded(dir, log).catch((cause) => {
    if (cause instanceof SetupError) throw cause;
    const advice =
      "Check that you may write to it. If it is damaged, restore it from a copy, or move it away to start afresh.";
    throw new SetupError(`Cannot open the database in ${dir} (${errorCode(cause) ?? "it did not start"}). ${advice}`, {
      cause,
    });
  });
  defer(close);
  const owner = async (): Promise<Owner> => ({ command, deskDir: env.deskDir, pid: process.pid });
  Object.assign(offered, recordsIn(db), { owner });
  defer(() => Object.assign(offered, { owner: undefined }));
  return { db, offered };
}

/** Gives nothing once this process owns the folder, or the way to an owner that will do instead. */
async function takeFolder(offered: Partial<Control>, options: StorageOptions): Promise<Control | undefined> {
  const { env, canUse, defer, signal } = options;
  const lock = await openFolderLock(env.dataDir);
  defer(lock.close);

  for (let lastSaid = ""; ; ) {
    const socket = await lock.tryToOwn(controlServer(offered));
    if (!socket) return undefined;

    const remote = controlClient(socket);
    let waiting = lastSaid;
    // No answer means that it is starting, stopping, suspended, or another contender.
    const owner = await remote.owner().catch((error: Error) => {
      if (error.name === "TimeoutError") waiting = `Waiting for another Backline process, which holds ${env.dataDir}.`;
    });
    if (owner && canUse(owner)) return remote;
    if (owner) waiting = `Waiting for \`backline ${owner.command}\` (process ${owner.pid}) to finish.`;
    if (waiting !== lastSaid) env.host.note(waiting);
    lastSaid = waiting;
    await setTimeout(100 + Math.random() * 200, undefined, { signal });
  }
}
