import type { Block } from "../block-kit/blocks.ts";
import type { Button } from "../block-kit/elements.ts";
import type { Homes } from "../homes.ts";
import { personOf } from "../ids.ts";
import { withoutChannel } from "../timeline.ts";
import type { Click, ClickResult, ViewClick } from "../types.ts";
import type { Workspace } from "../workspace.ts";
import { beginInteraction, type InteractionParts } from "./interaction.ts";

export async function click(parts: InteractionParts, request: Click): Promise<ClickResult> {
  const { workspace, courier, responseUrls } = parts;
  const { channel, ts, wait = true } = request;
  const person = personOf(request.user, request.teamId);
  const ephemeral = workspace.ephemerals.find((note) => note.ts === ts && note.user === person.id);
  const message = ephemeral ?? workspace.existingMessage(channel, ts);
  const action = actionFor(workspace, message.blocks ?? [], request);

  const interaction = beginInteraction(parts, person);
  const { acked } = await courier.interact({
    type: "block_actions",
    user: person,
    channel: { id: channel, name: workspace.channel(channel)?.name },
    container: {
      type: "message",
      channel_id: channel,
      message_ts: ts,
      thread_ts: message.thread_ts,
      is_ephemeral: ephemeral !== undefined,
    },
    // Slack does not keep an ephemeral message, so it cannot send one back.
    ...(!ephemeral && { message: withoutChannel(message) }),
    state: { values: {} },
    trigger_id: interaction.triggerId,
    response_url: responseUrls.issue({ channel, ts: ephemeral ? undefined : ts, user: person.id }),
    actions: [action],
  });
  return interaction.result({ acked, wait });
}

/** Such a click names no channel or message, and has no response_url. */
export async function clickInView(
  parts: InteractionParts & { homes: Homes },
  request: ViewClick,
): Promise<ClickResult> {
  const { viewId, wait = true } = request;
  const shown = parts.modals.find(viewId) ?? parts.homes.find(viewId);
  if (!shown) throw new Error("That view is closed.");
  const { view, person } = shown;
  const action = actionFor(parts.workspace, view.blocks, request);

  const interaction = beginInteraction(parts, person);
  const { acked } = await parts.courier.interact({
    type: "block_actions",
    user: person,
    container: { type: "view", view_id: viewId },
    view: { ...view, state: { values: {} } },
    trigger_id: interaction.triggerId,
    actions: [action],
  });
  return interaction.result({ acked, wait });
}

type Wanted = Pick<Click, "actionId" | "value">;

function actionFor(workspace: Workspace, blocks: Block[], wanted: Wanted): Record<string, unknown> {
  const { type, action_id, block_id, text, value, style } = buttonIn(blocks, wanted);
  return { type, action_id, block_id, text, value, style, action_ts: workspace.nextTs() };
}

function buttonIn(blocks: Block[], { actionId, value }: Wanted): Button & { block_id: string } {
  const buttons = blocks.flatMap((block) =>
    buttonsOf(block).map((button) => ({ ...button, block_id: block.block_id })),
  );
  const namesakes = buttons.filter(({ action_id }) => action_id === actionId);
  const button = namesakes.find((candidate) => value === undefined || candidate.value === value);
  if (button) return button;

  if (namesakes.length > 0) {
    const values = namesakes.map((namesake) => namesake.value).join(", ");
    throw new Error(`No button "${actionId}" has the value "${value}". Their values are: ${values}.`);
  }
  const choices = buttons.map(({ action_id }) => action_id).join(", ") || "none";
  throw new Error(`That message has no button "${actionId}". Its buttons are: ${choices}.`);
}

function buttonsOf(block: Block): Button[] {
  if (block.type === "actions") return block.elements.filter((element) => element.type === "button");
  return block.type === "section" && block.accessory?.type === "button" ? [block.accessory] : [];
}
