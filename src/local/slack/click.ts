import type { Block } from "./blocks.ts";
import type { Changes } from "./changes.ts";
import type { Button } from "./elements.ts";
import { DEFAULT_USER, TEAM } from "./ids.ts";
import type { Modals } from "./modals.ts";
import type { ResponseUrls } from "./response-urls.ts";
import { type Timeline, withoutChannel } from "./timeline.ts";
import type { Click, ClickResult } from "./types.ts";

type Parts = Timeline & { modals: Modals; responseUrls: ResponseUrls; changes: Changes };

export async function click(parts: Parts, request: Click): Promise<ClickResult> {
  const { workspace, courier, modals, responseUrls, changes } = parts;
  const { channel, ts, actionId, user = DEFAULT_USER, teamId = TEAM.id } = request;
  const message = workspace.existingMessage(channel, ts);
  const { type, action_id, block_id, text, value, style } = buttonIn(message.blocks ?? [], actionId);

  const trigger = modals.newTrigger({ id: user, team_id: teamId });
  const earlierEphemerals = workspace.ephemerals.length;
  const { acked } = await courier.interact({
    type: "block_actions",
    user: trigger.person,
    channel: { id: channel, name: workspace.channel(channel)?.name },
    container: {
      type: "message",
      channel_id: channel,
      message_ts: ts,
      thread_ts: message.thread_ts,
      is_ephemeral: false,
    },
    message: withoutChannel(message),
    state: { values: {} },
    trigger_id: trigger.id,
    response_url: responseUrls.issue({ channel, ts, user }),
    actions: [{ type, action_id, block_id, text, value, style, action_ts: workspace.nextTs() }],
  });

  const answered = (): boolean =>
    trigger.viewId !== undefined || workspace.ephemerals.slice(earlierEphemerals).some((note) => note.user === user);
  if (acked) await changes.within(answered, Math.max(0, trigger.expiresAt - Date.now()));

  const view = trigger.viewId && modals.find(trigger.viewId)?.view;
  return view ? { acked, view } : { acked };
}

function buttonIn(blocks: Block[], actionId: string): Button & { block_id: string } {
  const buttons = blocks.flatMap((block) =>
    buttonsOf(block).map((button) => ({ ...button, block_id: block.block_id })),
  );
  const button = buttons.find(({ action_id }) => action_id === actionId);
  if (button) return button;

  const choices = buttons.map(({ action_id }) => action_id).join(", ") || "none";
  throw new Error(`That message has no button "${actionId}". Its buttons are: ${choices}.`);
}

function buttonsOf(block: Block): Button[] {
  if (block.type === "actions") return block.elements.filter((element) => element.type === "button");
  return block.type === "section" && block.accessory?.type === "button" ? [block.accessory] : [];
}
