import { z } from "zod";
import type { Block } from "./block-kit/blocks.ts";
import type { SlackEvent } from "./types.ts";
import type { Workspace } from "./workspace.ts";

const RawMessage = z.looseObject({
  ts: z.string().regex(/^\d+\.\d+$/),
  text: z.string().default(""),
  // Other apps use more of Block Kit than is checked here, so their blocks are taken on trust.
  blocks: z.custom<Block[]>(Array.isArray).optional(),
});

/** Brings the workspace into line with an event made elsewhere. One that describes no message changes nothing. */
export function absorb(workspace: Workspace, event: SlackEvent): void {
  const { type, channel, channel_type: _channelType, event_ts: _eventTs, ...fields } = event;
  if (typeof channel !== "string" || (type !== "message" && type !== "app_mention")) return;

  if (fields.subtype === "message_deleted") {
    workspace.delete(channel, String(fields.deleted_ts));
    return;
  }

  const isChange = fields.subtype === "message_changed";
  const message = RawMessage.safeParse(isChange ? fields.message : fields).data;
  if (message && (isChange || !workspace.message(channel, message.ts))) {
    workspace.store({ ...message, type: "message", channel });
  }
}
