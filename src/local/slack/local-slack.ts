import { setMaxListeners } from "node:events";
import type { RequestListener } from "node:http";
import { FILES_PATH, Files } from "./api/files.ts";
import { Groups } from "./api/groups.ts";
import { ALL_SCOPES, methodsOf } from "./api/methods.ts";
import { WebApi } from "./api/web-api.ts";
import { Changes, type Condition } from "./changes.ts";
import { Courier } from "./courier.ts";
import { Homes, openHome } from "./homes.ts";
import { newId } from "./ids.ts";
import { click, clickInView } from "./interactions/click.ts";
import { command, shortcut } from "./interactions/commands.ts";
import { Modals } from "./interactions/modals.ts";
import { edit, post, remove, setShared } from "./interactions/people.ts";
import { ResponseUrls } from "./interactions/response-urls.ts";
import { submit } from "./interactions/submit.ts";
import { absorb } from "./raw-events.ts";
import { listenOnLoopback, serveJson, stopListening } from "./server.ts";
import { signedHttp } from "./signed-http.ts";
import { SocketMode } from "./socket-mode.ts";
import type { Transport } from "./transport.ts";
import type * as Slack from "./types.ts";
import { Workspace } from "./workspace.ts";

export type * from "./types.ts";

export type LocalSlackOptions = {
  /** The bot token's scopes. By default it has all that it needs. */
  scopes?: readonly string[];
  /** The wait before each of an event's three retries. */
  retryDelaysMs?: readonly number[];
  /** Stands in front of the Web API and the file host, as a proxy would. */
  proxy?: (serve: RequestListener) => RequestListener;
  /** Stands between Slack and the app's socket, where it can hold a delivery back or repeat it. */
  relay?: (send: Transport) => Transport;
};

export type LocalSlack = {
  readonly apiUrl: string;
  readonly botToken: string;
  readonly appToken: string;
  readonly signingSecret: string;
  close(): Promise<void>;

  /** Resolves once the app has a Socket Mode connection. */
  connected(): Promise<void>;
  /** Ends each Socket Mode connection, by asking the app to open another or without a word. */
  disconnect(how: "refresh" | "drop"): void;
  deliverOverHttp(requestUrl: string): void;

  /** A person types a message. This and the other things people do resolve after the ack or the last retry. */
  post(message: Slack.Post): Promise<Slack.Message>;
  edit(channel: string, ts: string, text: string): Promise<Slack.Message>;
  remove(channel: string, ts: string): Promise<void>;
  /** Sends an event as it is, without retries. `envelope` overrides fields of its envelope. */
  deliver(event: Slack.SlackEvent, envelope?: Record<string, unknown>): Promise<{ acked: boolean }>;
  /** After the ack, waits for a modal, an ephemeral message to that person, or the end of the trigger's life. */
  click(click: Slack.Click): Promise<Slack.ClickResult>;
  /** A button in a modal or a Home tab, pressed by the person who has that view. */
  clickInView(click: Slack.ViewClick): Promise<Slack.ClickResult>;
  /** Text in the ack is shown to that person, and returned. */
  command(command: Slack.Command): Promise<Slack.CommandResult>;
  shortcut(shortcut: Slack.Shortcut): Promise<Slack.ClickResult>;
  /** Waits for the app to publish that person's Home tab anew. */
  openHome(user: string): Promise<Slack.HomeView>;
  /** The person closes a modal without submitting it. The app is not told. */
  dismiss(viewId: string): void;
  /** A form that Slack's client would not send comes back unacked, with the client's errors. */
  submit(submission: Slack.Submission): Promise<Slack.SubmitResult>;

  /** Hosts a file, and gives what a post carries in its `files`. */
  upload(file: Slack.Upload): Slack.HostedFile;
  deleteFile(id: string): void;
  /** Given the id of a channel that exists, it sets that channel up anew, and keeps its name and messages. */
  addChannel(channel: Slack.NewChannel): void;
  setGroup(id: string, users: readonly string[]): void;
  share(channel: string, options?: { announce?: boolean }): Promise<void>;
  unshare(channel: string, options?: { announce?: boolean }): Promise<void>;

  /** The parent first. Empty if there is no such message. */
  thread(channel: string, ts: string): Slack.Message[];
  /** Oldest first, replies included. */
  messages(channel: string): Slack.Message[];
  /** A modal as it is now, while it is open. */
  modal(viewId: string): Slack.View | undefined;
  home(user: string): Slack.HomeView | undefined;
  channels(): Slack.Channel[];
  readonly ephemerals: readonly Slack.Ephemeral[];
  readonly calls: readonly Slack.Call[];
  readonly downloads: readonly Slack.Download[];
  readonly pings: readonly Slack.Ping[];

  /** The condition's first truthy value. It is checked again whenever something changes in this Slack. */
  until<T>(condition: Condition<T>, timeoutMs?: number): Promise<T>;
  onChange(listener: () => void): () => void;
};

const API_PATH = "/api/";

/** A Slack on loopback that speaks the real protocol to an unmodified Bolt app, and refuses what Slack refuses. */
export async function startLocalSlack(options: LocalSlackOptions = {}): Promise<LocalSlack> {
  const {
    scopes = ALL_SCOPES,
    retryDelaysMs = [10, 100, 500],
    proxy = (serve) => serve,
    relay = (send) => send,
  } = options;
  const tokens = { bot: newId("xoxb-local-"), app: newId("xapp-local-") };
  const signingSecret = newId();
  const lifetime = new AbortController();
  const closed = lifetime.signal;
  // Every delivery in flight listens for the close.
  setMaxListeners(0, closed);

  const { server, host } = await listenOnLoopback();
  const changes = new Changes(closed);
  const workspace = new Workspace(changes);
  const sockets = new SocketMode(host, changes);
  const courier = new Courier({
    workspace,
    transport: relay((delivery) => sockets.send(delivery)),
    retryDelaysMs,
    closed,
  });
  const responseUrls = new ResponseUrls(host, { workspace, courier });
  const modals = new Modals(changes);
  const homes = new Homes(changes);
  const groups = new Groups();
  const files = new Files({ host, botToken: tokens.bot, scopes });
  const parts = { changes, workspace, sockets, courier, responseUrls, modals, homes, groups, files };
  const api = new WebApi({ methods: methodsOf(parts), tokens, scopes, changes });

  server.on("upgrade", (request, connection, head) => sockets.upgrade(request, connection, head));
  const serveApi = serveJson((request) => {
    const path = request.url.pathname;
    if (path.startsWith(API_PATH)) return api.answer(path.slice(API_PATH.length), request);
    return responseUrls.answer(path, request.body);
  });
  server.on(
    "request",
    proxy((request, response) =>
      request.url?.startsWith(FILES_PATH) ? files.serve(request, response) : serveApi(request, response),
    ),
  );

  return {
    apiUrl: `http://${host}${API_PATH}`,
    botToken: tokens.bot,
    appToken: tokens.app,
    signingSecret,
    async close() {
      lifetime.abort();
      changes.announce();
      sockets.close();
      await stopListening(server);
    },

    async connected() {
      await changes.until(() => sockets.connected);
    },
    disconnect: (how) => (how === "refresh" ? sockets.askToReconnect() : sockets.drop()),
    deliverOverHttp(requestUrl) {
      courier.transport = signedHttp(requestUrl, signingSecret, closed);
    },

    post: (message) => post(parts, message),
    edit: (channel, ts, text) => edit(parts, channel, ts, text),
    remove: (channel, ts) => remove(parts, channel, ts),
    async deliver(event, envelope) {
      absorb(workspace, event);
      const { acked } = await courier.deliverOnce(event, envelope);
      return { acked };
    },
    click: (request) => click(parts, request),
    clickInView: (request) => clickInView(parts, request),
    command: (request) => command(parts, request),
    shortcut: (request) => shortcut(parts, request),
    openHome: (user) => openHome(parts, user),
    dismiss: (viewId) => modals.close(viewId),
    submit: (submission) => submit(parts, submission),

    upload: (file) => files.upload(file),
    deleteFile: (id) => files.delete(id),
    addChannel: (channel) => workspace.setChannel(channel),
    setGroup: (id, users) => groups.set(id, users),
    share: (channel, how) => setShared(parts, channel, { ...how, extShared: true }),
    unshare: (channel, how) => setShared(parts, channel, { ...how, extShared: false }),

    thread: (channel, ts) => workspace.thread(channel, ts),
    messages: (channel) => workspace.messages(channel),
    modal: (viewId) => modals.find(viewId)?.view,
    home: (user) => homes.of(user),
    channels: () => workspace.channels(),
    ephemerals: workspace.ephemerals,
    calls: api.calls,
    downloads: files.downloads,
    pings: workspace.pings,

    until: (condition, timeoutMs) => changes.until(condition, timeoutMs),
    onChange: (listener) => changes.subscribe(listener),
  };
}
