import { createServer, type IncomingMessage, request, type Server } from "node:http";
import { json } from "node:stream/consumers";
import { SetupError } from "../common/errors.ts";
import type { WeeklyReport } from "../compare/weekly.ts";
import type { Week } from "../compare/weeks.ts";
import type { Article } from "../knowledge/article.ts";
import type { LearnedArticle } from "../store/articles.ts";
import type { AuditPage } from "../store/audit.ts";
import type { Erased } from "../store/erasure.ts";
import type { HelpCentreCopy, SyncChanges } from "../store/synced-articles.ts";
import type { TicketQuery } from "../store/ticket-search.ts";
import type { TicketPage, TicketRecord } from "../store/views.ts";
import type { TicketView } from "../ticket/views/index.ts";
import type { Question } from "../work/ask.ts";

// The embedded database can have one owner, so other commands put their questions to it over its lock's socket.

/** A process that is suspended, or busy opening the database, takes the connection and says nothing. */
const OWNER_ANSWERS_WITHIN_MS = 2_000;

export interface Owner {
  command: string;
  deskDir: string;
  pid: number;
}

/** What any process with the database open can do for a command. */
export interface Records {
  list(olderThan: number | null): Promise<TicketPage>;
  search(page: { query: TicketQuery; olderThan: number | null }): Promise<TicketPage>;
  /** Brings some of what a search reads up to date. True when there may be more. */
  indexTickets(): Promise<boolean>;
  show(id: string): Promise<TicketRecord | null>;
  audit(after: number): Promise<AuditPage>;
  report(week: Week): Promise<WeeklyReport>;
  busiestChannel(): Promise<string | null>;
  articles(): Promise<LearnedArticle[]>;
  removeArticle(id: string): Promise<boolean>;
  syncedArticles(): Promise<Article[]>;
  replaceSyncedArticles(copy: HelpCentreCopy<Article>): Promise<SyncChanges>;
  installation(): Promise<string>;
  ticketsNamed(id: string): Promise<number[]>;
  ticketsOfCustomer(names: string[]): Promise<number[]>;
  erase(ticketId: number): Promise<Erased>;
}

export interface Control extends Records {
  owner(): Promise<Owner>;
  ask(question: Question, signal: AbortSignal): Promise<TicketView>;
}

/** `offered` grows as the owner starts. What is not there yet, or any more, is answered as unavailable. */
export function controlServer(offered: Partial<Control>): Server {
  return createServer(async (incoming, response) => {
    const gone = new AbortController();
    response.on("close", () => gone.abort());
    try {
      const method = offered[incoming.url?.slice(1) as keyof Control];
      const [argument] = (await json(incoming)) as [never];
      if (method) response.end(JSON.stringify({ result: await method(argument, gone.signal) }));
      else response.end(JSON.stringify({ unavailable: true }));
    } catch (error) {
      response.end(JSON.stringify(error instanceof SetupError ? { problem: error.message } : { unavailable: true }));
    }
  });
}

class OwnerUnavailable extends SetupError {
  constructor(cause?: unknown) {
    super("The Backline process that holds the data folder stopped answering. Run this again.", { cause });
  }
}

export function controlClient(socketPath: string): Control {
  async function call<Result>(method: keyof Control, argument: unknown, signal?: AbortSignal): Promise<Result> {
    const reply = (await new Promise<IncomingMessage>((resolve, reject) => {
      request({ socketPath, path: `/${method}`, method: "POST", agent: false, signal }, resolve)
        .on("error", reject)
        .end(JSON.stringify([argument]));
    })
      .then(json)
      .catch((cause) => {
        signal?.throwIfAborted();
        throw new OwnerUnavailable(cause);
      })) as { result: Result; problem?: string; unavailable?: true };

    if (reply.problem) throw new SetupError(reply.problem);
    if (reply.unavailable) throw new OwnerUnavailable();
    return reply.result;
  }

  return {
    owner: () => call("owner", null, AbortSignal.timeout(OWNER_ANSWERS_WITHIN_MS)),
    list: (olderThan) => call("list", olderThan),
    search: (page) => call("search", page),
    indexTickets: () => call("indexTickets", null),
    show: (id) => call("show", id),
    audit: (after) => call("audit", after),
    report: (week) => call("report", week),
    busiestChannel: () => call("busiestChannel", null),
    articles: () => call("articles", null),
    removeArticle: (id) => call("removeArticle", id),
    syncedArticles: () => call("syncedArticles", null),
    replaceSyncedArticles: (copy) => call("replaceSyncedArticles", copy),
    installation: () => call("installation", null),
    ticketsNamed: (id) => call("ticketsNamed", id),
    ticketsOfCustomer: (names) => call("ticketsOfCustomer", names),
    erase: (ticketId) => call("erase", ticketId),
    ask: (question, signal) => call("ask", question, signal),
  };
}
