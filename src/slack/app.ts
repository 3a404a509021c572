import { App, type AppOptions, type Logger, LogLevel, type ReceiverEvent } from "@slack/bolt";
import { SlackError, WebClient } from "@slack/web-api";
import { errorCode, SetupError } from "../common/errors.ts";
import { every } from "../common/every.ts";
import type { Log } from "../common/log.ts";
import { type ApproverSettings, approversFrom } from "./approvers.ts";
import { take } from "./arrivals.ts";
import { catchUp, type Missed } from "./catch-up.ts";
import type { Slack } from "./delivery.ts";
import { retryLater } from "./errors.ts";
import { fileHost } from "./file-host.ts";
import { identify } from "./identity.ts";
import type { Inbox } from "./inbox.ts";
import { listenForIncidents } from "./incidents/listen.ts";
import { arrivalOf } from "./intake.ts";
import { listenToCards } from "./listen/cards.ts";
import { listenForDecisions } from "./listen/decisions.ts";
import { listenForHome } from "./listen/home.ts";
import { listenForProposals } from "./listen/proposals.ts";
import { listenToSurfaces } from "./listen/surfaces.ts";
import { membersOf } from "./members.ts";
import { type SharingNews, watchSharing } from "./sharing.ts";
import { type SocketOptions, slackSocket } from "./socket.ts";

export interface SlackAccess {
  botToken: string;
  apiUrl: string | undefined;
}

interface HttpTransport {
  signingSecret: string;
  port: number;
  host: string | undefined;
}

export interface SlackConnection extends SlackAccess {
  transport: { appToken: string } | HttpTransport;
}

export interface Listener {
  /** The port that HTTP mode listens on. */
  port: number | undefined;
  /** How often events may have been lost. Slack sends one again, but only three times. */
  losses(): number;
  /** False while Socket Mode has no connection. */
  isConnected(): boolean;
  catchUp(missed: Missed): Promise<void>;
  stop(): Promise<void>;
}

/** Bolt acknowledges an event before any listener runs, so a ticket stored by a listener can be lost. */
class DurableApp extends App {
  readonly #store: (envelope: unknown) => Promise<void>;

  constructor(options: AppOptions, store: (envelope: unknown) => Promise<void>) {
    super(options);
    this.#store = store;
  }

  override async processEvent(event: ReceiverEvent): Promise<void> {
    // A throw here means no acknowledgement, and Slack sends the event again.
    if (event.body.type === "event_callback") await this.#store(event.body);
    return super.processEvent(event);
  }
}

export async function connectSlack(
  { botToken, apiUrl }: SlackAccess,
  approvers: ApproverSettings,
  log: Log,
  news?: SharingNews,
): Promise<Slack> {
  // One request for each call: the client's own retries can post a message twice.
  const client = new WebClient(botToken, {
    slackApiUrl: apiUrl,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    timeout: 10_000,
    logger: slackLogger(log),
  });
  const identity = await identify(client);
  return {
    client,
    identity,
    members: membersOf(client, identity),
    sharing: watchSharing(client, news),
    approvers: approversFrom(approvers, client, log),
    files: fileHost(client, botToken, apiUrl),
  };
}

export interface ListenOptions {
  connection: SlackConnection;
  channels: readonly string[] | undefined;
  inbox: Inbox;
  /** How often to check whether a Home tab is out of date. */
  refreshEveryMs: number;
  backoff: SocketOptions["backoff"];
  /** Hears why an event could not be stored. */
  onLoss(error: unknown): void;
  log: Log;
}

export async function listenToSlack(
  slack: Slack,
  { connection, channels, inbox, refreshEveryMs, backoff, onLoss, log }: ListenOptions,
): Promise<Listener> {
  const { botToken, apiUrl, transport } = connection;
  const { identity, sharing } = slack;

  let losses = 0;

  async function store(envelope: unknown): Promise<void> {
    sharing.notice(envelope);
    const arrival = arrivalOf(envelope, { identity, channels });
    if (!arrival) return;
    await take(arrival, slack, inbox).catch((error) => {
      losses++;
      onLoss(error);
      log.error({ error }, "Could not store a Slack event");
      // Bolt logs whatever is thrown, and a database error quotes the ticket.
      throw new Error("The event was not stored, so it was not acknowledged.");
    });
  }

  const socket =
    "appToken" in transport
      ? slackSocket({
          ...transport,
          apiUrl,
          backoff,
          onReconnect: () => losses++,
          logger: slackLogger(log, "debug"),
          log,
        })
      : undefined;
  const app = new DurableApp(
    {
      token: botToken,
      botId: identity.botId,
      botUserId: identity.userId,
      convoStore: false,
      logger: slackLogger(log),
      clientOptions: { slackApiUrl: apiUrl },
      ...("signingSecret" in transport ? { signingSecret: transport.signingSecret } : { receiver: socket?.receiver }),
    },
    store,
  );
  app.error(async (error) => log.error({ error: error.original ?? error }, "Could not handle a click or a form"));
  for (const listen of [listenForDecisions, listenForProposals, listenToCards, listenForIncidents, listenToSurfaces])
    listen(app, slack, inbox);
  const refreshHomes = listenForHome(app, slack, inbox);

  await socket?.start();
  const port = "signingSecret" in transport ? await listenOverHttp(app, transport) : undefined;
  const stopRefreshing = every(refreshEveryMs, refreshHomes, log);
  return {
    port,
    losses: () => losses,
    isConnected: () => socket?.isConnected() ?? true,
    catchUp: (missed) =>
      catchUp(slack, channels, missed, store).catch((error) =>
        Promise.reject(error instanceof SlackError ? retryLater(error) : error),
      ),
    stop: async () => void (await Promise.all([stopRefreshing(), (socket ?? app).stop()])),
  };
}

async function listenOverHttp(app: App, { port, host }: HttpTransport): Promise<number | undefined> {
  const server = await app.start({ port, host }).catch((cause) => {
    throw new SetupError(`Cannot listen on port ${port} (${errorCode(cause)}). Check PORT and HOST.`, { cause });
  });
  const address = server.address();
  return typeof address === "object" ? address?.port : undefined;
}

/** Keeps warnings and errors, and of those only the first argument: the others can be whole payloads. */
function slackLogger(log: Log, level?: "debug"): Logger {
  const ignore = (): void => {};
  return {
    debug: ignore,
    info: ignore,
    warn: (message) => log[level ?? "warn"](`Slack: ${message}`),
    error: (message) => log[level ?? "error"](`Slack: ${message}`),
    getLevel: () => LogLevel.WARN,
    setLevel: ignore,
    setName: ignore,
  };
}
