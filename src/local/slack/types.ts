import type { Block, Home, Modal } from "./block-kit/blocks.ts";

export type Metadata = { event_type: string; event_payload: Record<string, unknown> };

export type Message = {
  type: "message";
  channel: string;
  ts: string;
  text: string;
  /** Absent from what webhooks and workflows post. */
  user?: string;
  bot_id?: string;
  subtype?: string;
  thread_ts?: string;
  blocks?: Block[];
  metadata?: Metadata;
  [field: string]: unknown;
};

export type Ephemeral = Message & {
  /** The only person who sees it, as in `chat.postEphemeral`. */
  user: string;
};

export type ViewIdentity = { id: string; hash: string; team_id: string; app_id: string; bot_id: string };
export type View = Modal & ViewIdentity;
export type HomeView = Home & ViewIdentity;

export type SlackEvent = { type: string; [field: string]: unknown };

export type Channel = {
  id: string;
  name: string;
  /** Whether the bot is in it. */
  member: boolean;
  /** The people in it. By default, everyone in `PEOPLE`, and no guest. */
  members: readonly string[];
  private: boolean;
  extShared: boolean;
  pendingExtShared: boolean;
  archived: boolean;
};
export type NewChannel = Pick<Channel, "id"> & Partial<Channel>;

/** `target` is `here`, `channel`, `everyone`, or the id of a user or user group. */
export type Ping = { channel: string; ts: string; target: string };

export type Call = { method: string; args: Record<string, unknown>; ok: boolean; error?: string };

export type Post = { text: string; channel?: string; user?: string; threadTs?: string; [field: string]: unknown };

/** Plain text, which is the default, becomes a snippet. */
export type Upload = { name: string; content: string | Uint8Array; mimetype?: string };
export type HostedFile = {
  id: string;
  name: string;
  mimetype: string;
  url_private: string;
  url_private_download: string;
  [field: string]: unknown;
};
export type Download = { id: string; authorization: string | undefined };

type Actor = { user?: string; teamId?: string };
type Press = {
  actionId: string;
  /** Chooses among buttons that share an action_id. */
  value?: string;
  /** False resolves at the ack. */
  wait?: boolean;
};

export type Click = Actor & Press & { channel: string; ts: string };
export type ViewClick = Press & { viewId: string };
export type ClickResult = { acked: boolean; view?: View };

/** These two resolve at the ack, unless `wait` asks them to wait for an answer as a click does. */
export type Command = Actor & { command: string; text: string; channel?: string; wait?: boolean };
export type Shortcut = Actor & { callbackId: string; channel: string; ts: string; wait?: boolean };
export type CommandResult = ClickResult & { text?: string };

export type Submission = {
  view: View;
  /** By block_id: the text typed, or the `value` of the option chosen, or of each that is ticked with commas between. An input left out keeps its initial value. */
  values: Record<string, string>;
  /** By default, the person whose click opened the view. */
  user?: string;
  teamId?: string;
};
export type SubmitResult = { acked: boolean; errors?: Record<string, string>; view?: View };
