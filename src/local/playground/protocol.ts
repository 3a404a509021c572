import { z } from "zod";
import { LIMITS } from "../slack/block-kit/limits.ts";
import { PEOPLE } from "../slack/ids.ts";
import type { Ephemeral, HomeView, Message, View } from "../slack/types.ts";

export const PersonId = z.enum(PEOPLE.map(({ id }) => id));

const channel = z.string().min(1);
const text = z.string().trim().min(1).max(LIMITS.message.postedText);
export const Place = z.object({ channel, ts: z.string().min(1) });
export type Place = z.infer<typeof Place>;
const button = { actionId: z.string(), value: z.string().optional() };

/** Something that a person does on the page. */
export const Action = z.discriminatedUnion("type", [
  z.object({ type: z.literal("post"), channel, text, threadTs: z.string().optional() }),
  z.object({ type: z.literal("command"), channel, command: z.string().startsWith("/"), text: z.string() }),
  Place.extend({ type: z.literal("edit"), text }),
  Place.extend({ type: z.literal("delete") }),
  Place.extend({ type: z.literal("shortcut"), callbackId: z.string() }),
  Place.extend({ type: z.literal("click"), ...button }),
  z.object({ type: z.literal("clickInView"), viewId: z.string(), ...button }),
  z.object({ type: z.literal("submit"), viewId: z.string(), values: z.record(z.string(), z.string()) }),
  z.object({ type: z.literal("dismiss"), viewId: z.string() }),
  z.object({ type: z.literal("openHome") }),
]);
export type Action = z.infer<typeof Action>;

export const ActionRequest = z.object({ user: PersonId, action: Action });

/** `ts` is a new post's. `errors` are a form's, by block_id. `problem` says why nothing happened. */
export type Outcome = { ts?: string; errors?: Record<string, string>; problem?: string };

/** All that one person can see. */
export type Snapshot = {
  user: string;
  workspaceUrl: string;
  bot: { id: string; name: string };
  people: readonly { id: string; name: string; role: string }[];
  channels: { id: string; name: string }[];
  samples: readonly string[];
  messages: Message[];
  ephemerals: Ephemeral[];
  home?: HomeView;
  modal?: View;
};
