import type { KnownBlock, ModalView } from "@slack/types";
import { WebAPIPlatformError, type WebClient } from "@slack/web-api";
import type { Send } from "../network.ts";
import type { World } from "../world.ts";

export const IDENTITY = {
  teamId: "T0DESK",
  enterpriseId: undefined,
  botId: "B0BOT",
  userId: "U0BOT",
  url: "https://desk.example/",
};
export const [SUPPORT, ESCALATIONS] = ["C0SUPPORT", "C0ESCALATE"];

export interface Message {
  channel: string;
  ts: string;
  thread_ts?: string;
  user: string;
  text: string;
  subtype?: string;
  bot_id?: string;
  blocks?: KnownBlock[];
  metadata?: { event_payload: { key: string } };
}

export type Workspace = ReturnType<typeof createWorkspace>;

export function buttonsOn({ blocks = [] }: Message) {
  const elements = blocks.flatMap((block) => (block.type === "actions" ? block.elements : []));
  return elements as { action_id: string; value: string }[];
}

/** The words of a message's or a form's sections, a line at a time. */
export function linesOf({ blocks = [] }: Pick<Message, "blocks"> | ModalView) {
  return (blocks as KnownBlock[]).flatMap((block) => (block.type === "section" && block.text?.text.split("\n")) || []);
}

/** Slack's own copy of every message. `onShown` hears of each that Backline posts or updates. */
export function createWorkspace({ trace }: World, onShown: (message: Message) => void) {
  const messages = new Map<string, Message>();
  const threads = new Map<string, Message[]>();
  const forms = new Map<string, ModalView>();

  function add(written: Omit<Message, "ts">) {
    const ts = `${Math.floor(Date.now() / 1_000)}.${String(messages.size).padStart(6, "0")}`;
    const message = { ...written, ts };
    messages.set(ts, message);
    if (message.thread_ts) threads.get(message.thread_ts)?.push(message);
    else threads.set(ts, [message]);
    return message;
  }

  function show(how: string, message: Message) {
    trace(`slack ${how} ${message.ts} ${message.metadata?.event_payload.key} ${JSON.stringify(message.blocks)}`);
    onShown(message);
    return { ts: message.ts };
  }

  const copies = (some: Message[]) => ({ messages: some.map((message) => ({ ...message })) });

  return {
    add,
    messages,
    /** By the trigger that opened it. */
    forms,
    thread: (ts: string) => threads.get(ts) ?? [],

    connect: (send: Send) =>
      ({
        chat: {
          postMessage: (post: Message) =>
            send("post", () => show("post", add({ ...post, user: IDENTITY.userId, bot_id: IDENTITY.botId }))),
          update: (update: Message) =>
            send("post", () => {
              const message = messages.get(update.ts);
              if (!message) throw new WebAPIPlatformError({ ok: false, error: "message_not_found" });
              return show("update", Object.assign(message, update));
            }),
          postEphemeral: () => send("slack", () => ({})),
        },
        conversations: {
          info: () => send("slack", () => ({ channel: { is_ext_shared: false } })),
          replies: ({ ts }: Message) => send("slack", () => copies(threads.get(ts) ?? [])),
          history: ({ channel, oldest }: { channel: string; oldest: string }) =>
            send("slack", () => {
              const posts = [...threads.values()].map(([post]) => post);
              return copies(posts.filter((post) => post.channel === channel && Number(post.ts) >= Number(oldest)));
            }),
        },
        views: {
          open: ({ trigger_id, view }: { trigger_id: string; view: ModalView }) =>
            send("slack", () => void forms.set(trigger_id, view)),
        },
      }) as unknown as WebClient,
  };
}
