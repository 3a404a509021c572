import { z } from "zod";
import { answerPrivately, postMessage } from "../api/chat.ts";
import { DEFAULT_CHANNEL, personOf } from "../ids.ts";
import { withoutChannel } from "../timeline.ts";
import type { ClickResult, Command, CommandResult, Shortcut } from "../types.ts";
import { beginInteraction, type InteractionParts } from "./interaction.ts";

// Over HTTP, an app may ack with bare text.
const AckMessage = z.preprocess(
  (response) => (typeof response === "object" ? response : { text: String(response) }),
  z.looseObject({ text: z.string().optional() }),
);

/** Throws when the ack holds something that Slack could not show. */
export async function command(parts: InteractionParts, request: Command): Promise<CommandResult> {
  const { workspace, courier, responseUrls } = parts;
  const { channel = DEFAULT_CHANNEL, wait = false } = request;
  const person = personOf(request.user, request.teamId);

  const interaction = beginInteraction(parts, person);
  const receipt = await courier.command({
    command: request.command,
    text: request.text,
    channel_id: channel,
    channel_name: workspace.existingChannel(channel).name,
    team_id: person.team_id,
    user_id: person.id,
    user_name: person.name,
    trigger_id: interaction.triggerId,
    response_url: responseUrls.issue({ channel, user: person.id }),
  });
  if (!receipt.acked) return interaction.result({ acked: false, wait });

  const answer = AckMessage.parse(receipt.response ?? "");
  if (answer.response_type === "in_channel" && (answer.text || answer.blocks))
    postMessage(parts, { ...answer, channel });
  else if (answer.text || answer.blocks) answerPrivately(workspace, channel, person.id, answer);
  return { ...(await interaction.result({ acked: true, wait })), ...(answer.text && { text: answer.text }) };
}

export async function shortcut(parts: InteractionParts, request: Shortcut): Promise<ClickResult> {
  const { workspace, courier, responseUrls } = parts;
  const { channel, ts, wait = false } = request;
  const person = personOf(request.user, request.teamId);
  const message = workspace.existingMessage(channel, ts);

  const interaction = beginInteraction(parts, person);
  const { acked } = await courier.interact({
    type: "message_action",
    callback_id: request.callbackId,
    user: person,
    channel: { id: channel, name: workspace.channel(channel)?.name },
    message: withoutChannel(message),
    message_ts: ts,
    action_ts: workspace.nextTs(),
    trigger_id: interaction.triggerId,
    response_url: responseUrls.issue({ channel, user: person.id }),
  });
  return interaction.result({ acked, wait });
}
