import { z } from "zod";
import { LIMITS } from "../slack/block-kit/limits.ts";
import { PEOPLE } from "../slack/ids.ts";
import type { Ephemeral, HomeView, Message, View } from "../slack/types.ts";

/** What one message may hold. The local Slack holds files in memory, so it takes far smaller ones than the real one. */
export const MESSAGE_LIMITS = { characters: LIMITS.message.postedText, files: 10, fileBytes: 10_000_000 } as const;

/** A person in one browser tab. */
export const Viewer = z.object({ user: z.enum(PEOPLE.map(({ id }) => id)), tab: z.string().min(1) });
export type Viewer = { user: string; tab: string };

const channel = z.string().min(1);
const text = z.string().trim();
const fileIds = z.array(z.string()).max(MESSAGE_LIMITS.files).optional();
export const Place = z.object({ channel, ts: z.string().min(1) });
export type Place = z.infer<typeof Place>;
const button = { actionId: z.string(), value: z.string().optional() };

/** Something that a person does on the page. */
export const Action = z.discriminatedUnion("type", [
  z.object({ type: z.literal("post"), channel, text, fileIds, threadTs: z.string().optional() }),
  z.object({ type: z.literal("command"), channel, command: z.string().startsWith("/"), text: z.string() }),
  Place.extend({ type: z.literal("edit"), text }),
  Place.extend({ type: z.literal("delete") }),
  Place.extend({ type: z.literal("shortcut"), callbackId: z.string() }),
  Place.extend({ type: z.literal("click"), ...button }),
  z.object({ type: z.literal("clickInView"), viewId: z.string(), ...button }),
  z.object({ type: z.literal("submit"), viewId: z.string(), values: z.record(z.string(), z.string()) }),
  z.object({ type: z.literal("dismiss"), viewId: z.string() }),
  z.object({ type: z.literal("openHome") }),
  z.object({ type: z.literal("play"), label: z.string() }),
  z.object({ type: z.literal("replyInHelpdesk"), id: z.string(), text: text.min(1) }),
]);
export type Action = z.infer<typeof Action>;

export const ActionRequest = Viewer.extend({ action: Action });

/** A browser gives no type for a file whose extension it does not know. */
export const UploadRequest = z.object({ name: z.string().min(1), type: z.string().regex(/^([\w.+-]+\/[\w.+-]+)?$/) });
export type UploadRequest = z.infer<typeof UploadRequest>;
export type Attachment = { id: string; name: string; size: number };

/** `ts` is a new post's, and `channel` is where a story unfolds. `errors` are a form's, by block_id. `problem` says why nothing happened. */
export type Outcome = { channel?: string; ts?: string; errors?: Record<string, string>; problem?: string };

/** All that one person can see in one tab. */
export type Snapshot = {
  user: string;
  workspaceUrl: string;
  bot: { id: string; name: string };
  people: readonly { id: string; name: string; role: string }[];
  channels: { id: string; name: string }[];
  commands: readonly string[];
  limits: typeof MESSAGE_LIMITS;
  samples: readonly string[];
  /** Their labels. */
  stories: readonly string[];
  messages: Message[];
  ephemerals: Ephemeral[];
  home?: HomeView;
  modal?: View;
};
